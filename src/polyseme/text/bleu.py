"""Sentence BLEU from 0 to 100, on sacrebleu's tokens and formula, made quick for all pairs."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from typing import Literal, get_args

from polyseme.errors import InputError

Variant = Literal["default", "moses"]
"""`default` adds one to the counts above unigrams; `moses` adds one to unigrams too."""

_ORDERS = 4

type _Ngrams = frozenset[Hashable]


def sentence_bleu(hypothesis: str, reference: str, variant: Variant = "default") -> float:
    """The BLEU of a text against one reference. Case matters, and an empty text scores 0."""
    ours, theirs = _ngrams(hypothesis), _ngrams(reference)
    matches = tuple([len(a & b) for a, b in zip(ours, theirs, strict=True)])
    return _score(matches, len(ours[0]), len(theirs[0]), variant)


def symmetric_bleu(a: str, b: str) -> float:
    """The mean BLEU of the two directions."""
    return (sentence_bleu(a, b) + sentence_bleu(b, a)) / 2


@lru_cache(maxsize=1 << 12)
def _ngrams(text: str) -> tuple[_Ngrams, ...]:
    """Each order's n-grams."""
    tokens = _tokens(text)
    shifted = [tokens[start:] for start in range(_ORDERS)]
    longer = (list(zip(*shifted[:order], strict=False)) for order in range(2, _ORDERS + 1))
    return _numbered(tokens), *map(_numbered, longer)


def _numbered(ngrams: Sequence[Hashable]) -> _Ngrams:
    """Repeats are numbered, so that an intersection gives the clipped count."""
    if len(distinct := frozenset(ngrams)) == len(ngrams):
        return distinct
    counts = Counter(ngrams).items()
    return distinct.union((ngram, repeat) for ngram, count in counts for repeat in range(1, count))


def _tokens(text: str) -> list[str]:
    """The tokenizer is slow. None of its rules looks across a space or splits a plain word."""
    tokens = []
    for word in text.rstrip().split(" "):
        if word.isalnum():
            tokens.append(word)
        else:
            tokens += _tokenizer()(word).split()
    return tokens


@cache
def _tokenizer() -> Callable[[str], str]:
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

    return Tokenizer13a()


@lru_cache(maxsize=1 << 16)  # short texts have few distinct counts
def _score(matches: tuple[int, ...], length: int, reference_length: int, variant: Variant) -> float:
    from sacrebleu.metrics.bleu import BLEU

    if variant not in get_args(Variant):
        raise InputError(f"{variant!r} is not a BLEU variant; choose default or moses")
    correct = list(matches)
    total = [max(length - order, 0) for order in range(_ORDERS)]
    if variant == "moses" and length:  # sacrebleu's add-k leaves unigrams alone
        correct[0] += 1
        total[0] += 1
    result = BLEU.compute_bleu(
        correct, total, length, reference_length, "add-k", 1, effective_order=True
    )
    return min(result.score, 100.0)  # exp(log(100)) is a little over 100
