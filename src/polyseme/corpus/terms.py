"""Ranking the noun phrases of a corpus by how much each deserves a definition.

A candidate's score is a sum of signs, each with a round weight: how the documents use it, how
their authors marked it, what shape it has, and what its words mean.
"""

import re

import numpy as np
from numpy.typing import NDArray

from polyseme.atoms.space import Space
from polyseme.corpus.extraction import Extraction
from polyseme.corpus.forms import is_known
from polyseme.corpus.lexicon import (
    ADJECTIVE,
    DETERMINER,
    GERUND,
    LINK,
    NOUN,
    NOUN_OR_VERB,
    NUMBER,
    OWNER,
    PARTICIPLE,
    VERB,
)
from polyseme.corpus.semantics import meanings
from polyseme.corpus.words import Words
from polyseme.entries import Floats

MAX_TERMS = 20_000
_SETTLED = 5
"""With this many uses, the documents say as much about a candidate as its words do."""
_MIN_KEYNESS = 0.7
"""A term has a word that is twice as frequent in the corpus as in the general language."""
_MARKUP = {"definition": 1.0, "label": 0.6, "heading": 0.3, "in heading": 0.1, "emphasis": 0.1}
_WORDING = {"named": 1.0, "quoted": 0.6, "defined": 0.5, "abbreviated": 0.5}
_CAMEL_CASE = re.compile(r"[a-z][A-Z][a-z]")
_NAME_FROM_CODE = re.compile(r"\w[A-Z]|\w[_+#]|\.[^\W\d]")  # or an acronym
_DIGIT = re.compile(r"\d")


def rank_terms(found: Extraction, english: Space) -> list[int]:
    """The candidates that are terms, best first."""
    if not len(found.tokens):
        return []
    words = Words(found.tokens, found.lexicon)
    rarity = 1 / (1 + (found.counts["whole"] + 0.3) / _SETTLED)
    scores = (
        _use(found, words, rarity)
        + _marks(found)
        + _shape(found, words, rarity)
        + _meaning(found, words, rarity, english)
    )
    order = np.argsort(-scores, kind="stable")
    return order[_is_eligible(found, words)[order]][:MAX_TERMS].tolist()


def _is_eligible(found: Extraction, words: Words) -> NDArray[np.bool_]:
    """Leaves out general words, fragments, stray verbs and names that are only mentioned."""
    count, whole = found.counts["count"], found.counts["whole"]
    single = found.tokens[:, 1] == 0
    introduced = ("definition", "label", "named", "abbreviated")
    marked = sum(found.counts[sign] for sign in introduced) > 0
    fragment = whole < np.where(count > 1, 0.1 * count, 0.5)
    if found.lexicon.language.function_words:  # without which phrases have no known edges
        fragment &= (count < _SETTLED) | (words.most(words.general) == 0)
    else:
        fragment = count < 2
    fragment &= ~(single & words.any_token(_NAME_FROM_CODE.search))
    stray = words.tagged(PARTICIPLE)[:, 0] | (words.tagged(VERB)[:, 0] & (count < 2))
    stray |= words.any_token(found.lexicon.is_name) & (count < _SETTLED)
    return marked | ~(fragment | (single & stray) | (words.most(words.keyness) < _MIN_KEYNESS))


def _use(found: Extraction, words: Words, rarity: Floats) -> Floats:
    """A term is frequent as a whole phrase, is spread over files, and is a countable thing."""
    counts, phrase = found.counts, found.tokens[:, 1] > 0
    whole = np.log(counts["whole"] + 0.3)
    # `a bare repository` has an article where `git diff` and `import data` have none.
    article_share = (counts["determined"] + 1) / (counts["count"] + 3)
    # How much of its rarest word's use it has: `octopus merge` nearly all, `new file` little.
    cohesion = np.minimum(np.log(counts["count"]) - words.least(np.log(words.counts)), 0)
    productivity = np.log1p(words.uses((words.sizes > 1) & (counts["whole"] > 0.7)))
    # Words such as `number` and `lack` are nearly always followed by `of`.
    links = words.total(found.lexicon.tally.before_link)
    incomplete = (links + 2 * links.sum() / words.counts.sum()) / (words.counts + 2)
    return (
        0.6 * whole
        + 0.4 * np.log(np.maximum(counts["files"], 1))
        + 0.3 * np.log1p(counts["indefinite"])
        + 0.3 * found.has_both_numbers()
        + phrase * (1 + 0.2 * whole + 0.4 * np.log(article_share + 0.03))
        - 0.5 * (phrase & (counts["count"] == 1))
        + 0.3 * (1 - rarity) * (cohesion + 1.5)
        + 0.3 * words.mean(productivity)
        - 2 * words.mean(incomplete)
    )


def _marks(found: Extraction) -> Floats:
    """A mark says more if its kind is rare, and less if mere frequency would explain it."""
    counts = found.counts
    repeated = (counts["count"] > 1).sum()

    def by_chance(kind: str) -> Floats:
        return counts["count"] * counts[kind].sum() / counts["count"].sum()

    def surprise(kind: str) -> Floats:
        marked = counts[kind] > 0
        return marked * np.log(3 + repeated / (marked.sum() + 10)) / (1 + by_chance(kind))

    markup = [weight * surprise(kind) for kind, weight in _MARKUP.items()]
    wording = [
        weight * np.log1p(counts[kind] / (1 + by_chance(kind))) for kind, weight in _WORDING.items()
    ]
    return np.sum(markup, axis=0) + np.sum(wording, axis=0)


def _shape(found: Extraction, words: Words, rarity: Floats) -> Floats:
    """Terms are short and plain. What is rare and looks like a symbol or a name mostly is one."""
    lexicon = found.lexicon
    against = {
        OWNER: 2,
        NUMBER: 1.5,
        DETERMINER: 1,
        LINK: 0.5,
        VERB: 0.5,
        NOUN_OR_VERB: 0.5,
        PARTICIPLE: 0.5,
    }
    single = found.tokens[:, 1] == 0
    endings = tuple(lexicon.grammar.relational.split())
    unknown = [not is_known(word.lower(), lexicon.language) for word in words.words]
    if_rare = (
        1.5 * words.any_token(lambda token: "-" in token)
        - 1.0 * words.any_token(_DIGIT.search)
        - 1.0 * words.any_token(lambda token: len(token) < 3)
        - 0.7 * words.most(unknown)
        - 0.5 * words.any_token(str.istitle) * (not lexicon.grammar.capital_nouns)
    )
    return (
        rarity * if_rare
        - sum(weight * words.tagged(tag).any(1) for tag, weight in against.items())
        + 0.4 * ~single * words.most([word.endswith(endings) for word in words.words])
        - 0.5 * single * words.tagged(ADJECTIVE + GERUND)[:, 0]
        - 0.5 * np.clip(words.sizes - 2, 0, 2)
        - 1.5 * words.any_token(_CAMEL_CASE.search)  # a name from a reference manual
        - 0.7 * words.any_token(lexicon.is_name)
    )


def _meaning(found: Extraction, words: Words, rarity: Floats, english: Space) -> Floats:
    """A rare term has words of the corpus's field. A frequent one is far more so than elsewhere."""
    lexicon = found.lexicon
    nouns = [
        len(word) > 2 and lexicon.tag(word) in (NOUN, GERUND) and not lexicon.is_name(word)
        for word in words.words
    ]
    prominence = np.log1p(words.counts) * words.keyness * nouns
    near = meanings(words.words, prominence, lexicon.language, english)
    general = np.log(words.general + 1e-7)

    def centred(values: Floats) -> Floats:
        """Less the mean over the candidates' uses, so that `rarity` itself earns nothing."""
        return values - np.average(values, weights=1 - rarity)

    vague = centred(words.most(near.vague))
    if_rare = 10 * centred(words.mean(near.field)) - 3 * vague - 0.2 * centred(words.least(general))
    # A frequent word that lies far from the topic, as `branch` does, has a sense of its own here.
    if_frequent = -0.3 * np.maximum(4 - words.mean(words.keyness), 0) - 3 * centred(
        words.mean(near.topic)
    )
    return (
        rarity * if_rare
        + (1 - rarity) * if_frequent
        - 2 * vague
        - 3 * words.mean(near.document)
        - 0.2 * words.most(general)
    )
