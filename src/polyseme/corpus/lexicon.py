"""What each word of a corpus is, judged once from a dictionary and from the company it keeps.

A tagger would judge every occurrence, and take longer than all the rest of a build.
"""

from collections import Counter
from functools import cache

import numpy as np

from polyseme.atoms.parts_of_speech import pos_name
from polyseme.atoms.space import Space
from polyseme.corpus.encoding import END
from polyseme.corpus.forms import (
    MAX_ACRONYM,
    find_singulars,
    frequency,
    is_known,
    is_ordinary,
    term_key,
)
from polyseme.corpus.grammar import grammar_of, swap_endings
from polyseme.corpus.languages import Language
from polyseme.corpus.tally import Tally
from polyseme.corpus.tokens import MARKS, POSSESSIVE

# A tag is one letter, so that a regular expression can read a sentence's tags.
NOUN, ADJECTIVE, PARTICIPLE, GERUND, VERB, NOUN_OR_VERB, NUMBER = "nagivu9"
DETERMINER, LINK, VERB_CUE, OWNER, OTHER, MARK, SLASH = "dpcsfmx"
CONTENT, TAGS = "nagivu", "nagivu9dpcsfmx"


class Lexicon:
    def __init__(
        self, tokens: list[str], tally: Tally, language: Language, english: Space | None
    ) -> None:
        self.language, self.grammar = language, grammar_of(language)
        self._english = english if language.tag == "en" else None
        self._closed = (
            dict.fromkeys((*language.function_words, *self.grammar.plain.split()), OTHER)
            | dict.fromkeys(self.grammar.verb_cues.split(), VERB_CUE)
            | dict.fromkeys((*language.articles, *self.grammar.determiners.split()), DETERMINER)
            | dict.fromkeys(self.grammar.links.split(), LINK)
            | dict.fromkeys((*MARKS, END), MARK)
            | {POSSESSIVE: OWNER, "/": SLASH}
        )
        self.tally, self._written = tally, tally.written
        self.acronyms = {token for token in tally.tokens if self._is_acronym(token, tally)}
        """Those that in lower case are another word: `US`, `AIDS`, `HEAD`."""
        self.counts, self._as_noun, self._as_head, self._as_verb = (
            self._folded(table)
            for table in (tally.tokens, tally.as_noun, tally.as_head, tally.as_verb)
        )
        self._as_object = self._folded(tally.as_object)
        self.size = sum(n for word, n in self.counts.items() if word not in MARKS)
        """Words of prose."""
        self._usual = {self.fold(token): token for token, _ in self._written.most_common()[::-1]}
        parts = Counter(self.counts)
        for word, count in self.counts.items():
            if "-" in word:
                parts.update(dict.fromkeys(word.split("-"), count))
        self.singulars = {
            plural: singular
            for plural, singular in find_singulars(parts, language).items()
            if plural.islower() and not self._is_name_in_plural(plural, singular)
        }
        self.tag, self.key = cache(self._tag), cache(self._key)
        ids = {token: place for place, token in enumerate(tokens)}
        self.respelled = np.array(
            [ids.setdefault(self.in_running_text(t), len(ids)) for t in tokens], np.int32
        )
        """[token]: the id of its `in_running_text`."""
        self.tokens = list(ids)
        self.tags = np.array([TAGS.index(self.tag(token)) for token in ids], np.int8)

    def fold(self, token: str) -> str:
        """A token in lower case, unless that is another word."""
        if token.endswith("s") and token[:-1] in self.acronyms:
            return token[:-1]
        return token if token in self.acronyms else token.lower()

    def singular(self, word: str) -> str:
        return self.singulars.get(word, word)

    def is_name(self, word: str) -> bool:
        """Whether a word is written as names are: with a capital and no article."""
        word = self.fold(word)
        usual = self._usual.get(word, word)
        if not (usual.istitle() and usual.isalpha() and len(usual) > 1):
            return False
        if self.grammar.capital_nouns and is_known(usual, self.language):
            return False
        capitals = self._written[usual] > 4 * self._written[word]
        return capitals and 5 * self._as_noun[word] < self.counts[word]

    def _key(self, token: str) -> str:
        return term_key([token], self.singular)

    def in_running_text(self, token: str) -> str:
        """A token that opens a sentence or is in a heading, as running text would have it."""
        if not (token.istitle() or token.isupper() or token[1:].islower()):
            return token
        word = self.fold(token)
        if word in self._usual:
            return self._usual[word] if self._written[token] < 2 or token[1:].islower() else token
        if not token[1:].islower() or self.grammar.capital_nouns:
            return token
        plain = self._written[self.singular(word)] or is_known(word.split("-")[-1], self.language)
        return word if plain else token

    def _is_acronym(self, token: str, tally: Tally) -> bool:
        if not (token.isupper() and token.isalpha() and len(token) > 1 and self._written[token]):
            return False
        if token.lower() in self._closed:  # `the WHO`, but not `must NOT`
            return 5 * tally.as_noun[token] >= tally.tokens[token]
        # A longer word in capitals is mostly just that word, in a title or for stress.
        often = (10 if len(token) <= MAX_ACRONYM else 1) * self._written[token] >= tally.tokens[
            token.lower()
        ]
        return often and is_ordinary(token.lower(), self.language)

    def _is_name_in_plural(self, plural: str, singular: str) -> bool:
        """`Windows` is not the plural of `window`."""
        return (
            self._written[plural.title()] > 2
            and self.is_name(plural)
            and not self.is_name(singular)
            and not self._usual.get(singular, singular).istitle()
        )

    def _folded(self, table: Counter[str]) -> Counter[str]:
        folded: Counter[str] = Counter()
        for token, count in table.items():
            folded[self.fold(token)] += count
        return folded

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
        usual = self._usual.get(word, word)
        if not word.replace("-", "").isalpha() or not usual[1:].islower():
            return NOUN if len(word) > 1 else MARK
        guess = self._guess(word.rpartition("-")[2], usual)
        if "-" in word and guess in (OTHER, VERB):
            guess = NOUN if self.grammar.head_first else ADJECTIVE
        nouns, verbs = self._as_noun[word], self._as_verb[word]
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
        adverb = word.endswith(tuple(grammar.adverbs.split())) and not self._as_noun[word]
        if pos == "adverb" or (adverb and pos is None):  # but `the offshore farm`
            return (
                ADJECTIVE
                if pos and word[-2:] != "ly" and 5 * self._as_noun[word] > self.counts[word]
                else OTHER
            )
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
