"""The part of speech of each word, judged once from a dictionary and the company that it keeps.

A tagger would judge every occurrence, and take longer than all the rest of a build.
"""

from functools import cache

import numpy as np

from polyseme.atoms.parts_of_speech import pos_name
from polyseme.atoms.space import Space
from polyseme.corpus.encoding import END, EncodedText
from polyseme.corpus.forms import frequency, is_known, term_key
from polyseme.corpus.grammar import swap_endings
from polyseme.corpus.languages import Language
from polyseme.corpus.spelling import Spelling
from polyseme.corpus.tally import tally
from polyseme.corpus.tokens import MARKS, POSSESSIVE

# A tag is one letter, so that a regular expression can read a sentence's tags.
NOUN, ADJECTIVE, PARTICIPLE, GERUND, VERB, NOUN_OR_VERB, NUMBER = "nagivu9"
DETERMINER, LINK, VERB_CUE, OWNER, OTHER, MARK, SLASH = "dpcsfmx"
CONTENT, TAGS = "nagivu", "nagivu9dpcsfmx"


class Lexicon(Spelling):
    """Each token's tag and key. `english` lends its parts of speech to an English corpus."""

    def __init__(self, text: EncodedText, language: Language, english: Space | None) -> None:
        super().__init__(
            tally(text, language), {short for short, _ in text.abbreviations}, language
        )
        self._english = english if language.tag == "en" else None
        self._closed = (
            dict.fromkeys((*language.function_words, *self.grammar.plain.split()), OTHER)
            | dict.fromkeys(self.grammar.verb_cues.split(), VERB_CUE)
            | dict.fromkeys((*language.articles, *self.grammar.determiners.split()), DETERMINER)
            | dict.fromkeys(self.grammar.links.split(), LINK)
            | dict.fromkeys((*MARKS, END), MARK)
            | {POSSESSIVE: OWNER, "/": SLASH}
        )
        self._as_head, self._as_object, self._as_verb = map(
            self.by_word, (self.tally.as_head, self.tally.as_object, self.tally.as_verb)
        )
        self.tag, self.key = cache(self._tag), cache(self._key)
        ids = dict(text.ids)
        self.respelled = np.array(
            [ids.setdefault(self.in_running_text(token), len(ids)) for token in text.ids], np.int32
        )
        """[token]: the id of its `in_running_text`."""
        self.tokens = list(ids)
        self.tags = np.array([TAGS.index(self.tag(token)) for token in ids], np.int8)

    def _key(self, token: str) -> str:
        return term_key([token], self.singular)

    def _tag(self, token: str) -> str:
        word = self.fold(token)
        if word in self._closed:
            return self._closed[word]
        if not any(map(str.isalpha, word)):
            return NUMBER
        if "'" in word and self.language.tag == "en":
            return OTHER
        if word[0].isdigit() and word.lstrip("0123456789.") in ("st", "nd", "rd", "th", "e", "er"):
            return OTHER
        usual = self.usual.get(word, word)
        if not word.replace("-", "").isalpha() or not usual[1:].islower():
            return NOUN if len(word) > 1 else MARK
        guess = self._guess(word.rpartition("-")[2], usual)
        if "-" in word and guess in (OTHER, VERB):
            guess = NOUN if self.grammar.head_first else ADJECTIVE
        nouns, verbs = self.as_noun[word], self._as_verb[word]
        if guess == VERB or (guess == NOUN and self.language.tag == "en"):
            # The dictionary's view counts as two occurrences.
            prior, seen = 1.8 if guess == NOUN else 0.3, nouns + self._as_object[word]
            unclear = 0.1 * self.counts[word] * (guess == VERB)
            share = (seen + prior) / (seen + verbs + unclear + 2)
            return NOUN if share > 0.4 else NOUN_OR_VERB if share > 0.1 else VERB
        heads = nouns if self.grammar.head_first else self._as_head[word]
        if guess in (ADJECTIVE, PARTICIPLE) and heads > 0.2 * nouns + 0.1 * self.counts[word]:
            return NOUN
        return guess

    def _guess(self, word: str, usual: str) -> str:
        """A word's tag in the general language."""
        grammar = self.grammar
        if not word or (grammar.capital_nouns and usual[0].isupper()):
            return NOUN
        lemma = self.language.lemma(word)
        pos = self._listed_pos(word)
        adverb = word.endswith(tuple(grammar.adverbs.split())) and not self.as_noun[word]
        if pos == "adverb" and not word.endswith("ly"):  # `the offshore farm`
            return ADJECTIVE if 5 * self.as_noun[word] > self.counts[word] else OTHER
        if pos == "adverb" or (adverb and pos is None):
            return OTHER
        if pos == "adjective":
            return ADJECTIVE
        if self.language.tag == "en":
            inflected = lemma not in (word, self.singular(word))
            if word.endswith("ing") and (inflected or pos != "noun"):
                return GERUND
            if pos != "noun" and (word.endswith("ed") or (inflected and pos and word[-1] != "s")):
                return PARTICIPLE
        participle = word.endswith(tuple(grammar.participles.split()))
        if participle and lemma:  # the lemma of `vérifiés` is `vérifié`
            lemma = self.language.lemma(lemma)
        if pos == "verb" or (pos is None and self._is_verb(lemma)):
            return PARTICIPLE if participle else VERB
        return ADJECTIVE if grammar.capital_nouns else NOUN

    def _listed_pos(self, word: str) -> str | None:
        if self._english is None or word not in self._english.rows:
            return None
        return pos_name(int(self._english.word_pos[self._english.rows[word]]))

    def _is_verb(self, lemma: str) -> bool:
        """Whether a word is conjugated: in English, where any noun may be, often."""
        forms = swap_endings(lemma, self.grammar.infinitives)
        if self.language.tag == "en":
            used = sum(frequency(form, self.language) for form in forms)
            return used > 0.15 * frequency(lemma, self.language)
        return any(is_known(f, self.language) and self.language.lemma(f) == lemma for f in forms)
