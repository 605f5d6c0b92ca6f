"""What speaks for a sentence as a passage that defines a term."""

import re
from collections.abc import Iterator

from polyseme.corpus.cues import Cues, plain
from polyseme.corpus.index import Hit
from polyseme.corpus.matching import Forms

type Features = dict[str, float]

WORD = re.compile(r"[^\W\d_]{2,}")
_PREVIOUS, _NEXT = re.compile(r"([^\W_]+) $"), re.compile(r" ([^\W_]+)")
_GLUED_BEFORE, _GLUED_AFTER = re.compile(r"\w[-./:]+$|[-./$%@<=]$"), re.compile(r"[-./]\w|[=>/]")
_CODE = re.compile(r"[{}|\\<>=@$\[\]_/]|--\w|\d+")
_ASIDE = re.compile(r" ?\([^()]*\)|[\s:.?¶]+$")
_OPEN_QUOTES, _CLOSE_QUOTES = tuple("\"“„«‘'`*"), tuple("\"”“»’'`*")
_PREDICATES = ("is_a", "is_the", "is_kind", "are", "means", "does", "be", "colon")
_DEFINING = {"is_a", "is_the", "are", "means"}
_MIN_ENTRY_WORDS = 3


def features_of(hit: Hit, forms: Forms, cues: Cues) -> Features | None:
    """None if the sentence neither has the term nor opens what stands under it."""
    sentence = hit.sentence
    text, first = sentence.text, sentence.place == 0
    uses = list(_uses(text, forms, cues))
    label = _share(sentence.label, forms, cues)
    heading = _share(hit.headings[-1], forms, cues) if hit.headings else 0
    opens = first and sentence.paragraph == 1
    if sentence.heading or not (uses or (first and label) or (opens and heading)):
        return None
    found = dict.fromkeys(max(uses, key=_strength, default={"absent"}), 1.0)
    found |= dict.fromkeys(cues.within(plain(text)), 1.0)
    for mark, kind in sentence.marks:
        if forms.pattern.fullmatch(mark.strip(" .,:()")):
            found[f"marked_{kind}"] = 1
    size = text.count(" ") + 1
    entry = first and label == 1 and size >= _MIN_ENTRY_WORDS
    return found | {
        "defines": entry or "defines" in found,
        "entry": entry,
        "label": label,
        "other_label": bool(sentence.label) and not label,
        "heading": heading,
        "outer_heading": max((_share(h, forms, cues) for h in hit.headings[:-1]), default=0),
        "opens_topic": opens * heading,
        "early_in_topic": heading / (sentence.paragraph + sentence.place),
        "opens_section": opens,
        "opens_paragraph": first,
        "short": max(0, 10 - size) / 10,
        "length": min(size, 30) / 30,
        "long": min(max(0, size - 45) / 45, 2),
        "code": min(len(_CODE.findall(text)) / size * 4, 2),
        "fragment": not text.rstrip("\"”“'’)» ").endswith((".", "!", ":", ";", "।")),
        "announces": text.endswith(":"),
        "question": text.endswith("?"),
    }


def _strength(use: set[str]) -> tuple[bool, bool, int]:
    return "defines" in use, "inside" not in use, len(use)


def _uses(text: str, forms: Forms, cues: Cues) -> Iterator[set[str]]:
    """The features of each of the first places where a sentence has the term."""
    for match, _ in zip(forms.pattern.finditer(text), range(3), strict=False):
        left, right = text[: match.start()], text[match.end() :]
        before, after = plain(left), plain(right)
        if _GLUED_BEFORE.search(left[-4:]) or _GLUED_AFTER.match(right):
            yield {"inside"}
            continue
        if forms.longer and _is_in_longer(before, match[0].lower(), after, forms.longer):
            yield {"inside"}
            continue
        quoted = left.rstrip().endswith(_OPEN_QUOTES) and right.lstrip(" ,.").startswith(
            _CLOSE_QUOTES
        )
        use = _roles(before, after, quoted, cues)
        if _is_spelled_out(before, match[0], after):
            use.add("spelled_out")
        yield use


def _roles(before: str, after: str, quoted: bool, cues: Cues) -> set[str]:
    cued, plain_words = cues.around(before, after), cues.language.function_words
    previous, following = _PREVIOUS.search(before[-30:]), _NEXT.match(after)
    predicates = cued.intersection(_PREDICATES)
    # Whether the term is a whole phrase, as `page` is not in `huge page` or `page size`.
    starts = (
        quoted or not previous or previous[1] in plain_words or bool(cued & {"called", "named"})
    )
    ends = quoted or not following or following[1] in plain_words or bool(predicates)
    use = cued & {"subject", "indefinite", "definite", "named"}
    use |= {
        name for name, holds in (("starts", starts), ("ends", ends), ("quoted", quoted)) if holds
    }
    if "subject" in cued:
        use |= predicates
        # `The driver is the cause` may speak of just one.
        if predicates & _DEFINING - ({"is_the"} if "definite" in cued else set()):
            use.add("defines")
    elif starts and predicates & _DEFINING:
        use.add("clause_defines")
        if "means" in predicates and (quoted or "named" in cued):
            use.add("defines")
    elif starts and "does" in predicates:
        use.add("clause_does")
    if starts and (ends or "called_after" in cued):
        use |= cued & {"called", "is_called", "called_after", "apposition", "bracket"}
        if "alias" in cued and after[:1] in ").,":
            use.add("alias")
        if cued & {"is_called", "called_after"} or ("called" in cued and cues.language.tag != "en"):
            use.add("defines")
    return use


def _is_in_longer(before: str, term: str, after: str, longer: frozenset[str]) -> bool:
    left, right = before[-60:].split()[-2:], after[:60].split()[:2] if after[:1] == " " else []
    for i, j in ((1, 0), (0, 1), (2, 0), (1, 1), (0, 2)):
        if len(left) >= i and len(right) >= j:
            run = " ".join([*left[len(left) - i :], term, *right[:j]])
            if run.strip("().,:;") in longer:
                return True
    return False


def _is_spelled_out(before: str, term: str, after: str) -> bool:
    """`write-ahead log (WAL)` or `WAL (write-ahead log)`, whichever of the two the term is."""
    if after.startswith(" ("):
        other = after[2:].partition(")")[0]
    elif before.endswith(" (") and after.startswith(")"):
        other = " ".join(before[:-2].split()[-6:])
    else:
        return False
    short, full = sorted((term.lower(), other), key=len)
    letters = ".*?".join(map(re.escape, short.replace("-", "").removesuffix("s")))
    several = " " in full or "-" in full
    return several and 1 < len(short) <= 6 and bool(re.search(rf"\b{letters}", full[:80]))


def _share(title: str | None, forms: Forms, cues: Cues) -> float:
    """How much of a heading or a label is the term: 1 if it, or one of its synonyms, is no more."""
    if not title or not forms.pattern.search(title):
        return 0
    for name in (title, *_ASIDE.sub("", title).split(", ")):
        rest = plain(forms.pattern.sub("", name, 1)) if forms.pattern.search(name) else None
        if rest is not None and not cues.leading.sub("", rest, 1).strip(" :.()"):
            return 1
    others = set(WORD.findall(forms.pattern.sub(" ", title).lower())) - cues.language.function_words
    return 0.9 / (1 + 0.8 * len(others))
