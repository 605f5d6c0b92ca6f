"""How a corpus spells each of its words: its usual case, its singular, and whether it is a name."""

from collections import Counter
from collections.abc import Collection

from polyseme.corpus.forms import MAX_ACRONYM, find_singulars, is_known, is_ordinary
from polyseme.corpus.grammar import grammar_of
from polyseme.corpus.languages import Language
from polyseme.corpus.tally import Tally
from polyseme.corpus.tokens import MARKS


class Spelling:
    """A token has the case of the text. A word is a token after `fold`."""

    def __init__(self, tally: Tally, abbreviations: Collection[str], language: Language) -> None:
        self.language, self.grammar, self.tally = language, grammar_of(language), tally
        self._written = tally.written
        self.acronyms = {
            token
            for token in filter(str.isupper, tally.tokens)
            if token.isalpha()
            and len(token) > 1
            and (token in abbreviations or self._has_own_capitals(token))
            and is_ordinary(token.lower(), language)
        }
        """Those that in lower case are another word: `US`, `AIDS`, `HEAD`."""
        self.counts, self.as_noun = self.by_word(tally.tokens), self.by_word(tally.as_noun)
        self.size = sum(count for word, count in self.counts.items() if word not in MARKS)
        """Words of prose."""
        self.usual = {self.fold(token): token for token, _ in self._written.most_common()[::-1]}
        """Each word's commonest token in running text."""
        parts = Counter(self.counts)
        for word, count in self.counts.items():
            if "-" in word:
                parts.update(dict.fromkeys(word.split("-"), count))
        self.singulars = {
            plural: singular
            for plural, singular in find_singulars(parts, language).items()
            if plural.islower() and not self._is_name_in_plural(plural, singular)
        }

    def fold(self, token: str) -> str:
        """A token in lower case, unless that is another word."""
        if token[-1] == "s" and token[:-1] in self.acronyms:
            return token[:-1]
        return token if token in self.acronyms else token.lower()

    def by_word(self, by_token: Counter[str]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for token, count in by_token.items():
            counts[self.fold(token)] += count
        return counts

    def singular(self, word: str) -> str:
        return self.singulars.get(word, word)

    def is_name(self, token: str) -> bool:
        """Whether its word is written as names are: with a capital and no article."""
        word = self.fold(token)
        usual = self.usual.get(word, word)
        if not (usual.istitle() and usual.isalpha() and len(usual) > 1):
            return False
        if self.grammar.capital_nouns and is_known(usual, self.language):
            return False
        capitals = self._written[usual] > 4 * self._written[word]
        return capitals and 5 * self.as_noun[word] < self.counts[word]

    def in_running_text(self, token: str) -> str:
        """A token that opens a sentence or is in a heading, as running text would have it."""
        capitalised = token[1:].islower()
        if token.islower() or not (capitalised or token.istitle() or token.isupper()):
            return token
        word = self.fold(token)
        if word in self.usual:
            return self.usual[word] if capitalised or self._written[token] < 2 else token
        if not capitalised or self.grammar.capital_nouns:
            return token
        plain = self._written[self.singular(word)] or is_known(word.split("-")[-1], self.language)
        return word if plain else token

    def _has_own_capitals(self, token: str) -> bool:
        """Whether a word in capitals is not just that word in a title, or stressed."""
        word, written = token.lower(), self._written[token]
        if word in self.language.function_words:  # `the WHO`, but not `must NOT`
            article = 5 * self.tally.as_noun[token] >= self.tally.tokens[token]
            return written > 0 and (article or word in self.grammar.pronouns.split())
        odds = 10 if len(token) <= MAX_ACRONYM else 1
        return written > 0 and odds * written >= self.tally.tokens[word]

    def _is_name_in_plural(self, plural: str, singular: str) -> bool:
        """`Windows` is not the plural of `window`."""
        is_name = self._written[plural.title()] > 2 and self.is_name(plural)
        return is_name and not self.usual.get(singular, singular).istitle()
