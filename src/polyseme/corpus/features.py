"""What speaks for a sentence as a passage that defines a term. `weights.toml` says how much."""

import re
from functools import cache

from polyseme.corpus.cues import Cues, plain
from polyseme.corpus.index import LEAD, Hit
from polyseme.corpus.matching import Forms
from polyseme.corpus.roles import roles

type Features = dict[str, float]

WORD = re.compile(r"[^\W\d_]{2,}")
_CODE = re.compile(r"[{}|\\<>=@$\[\]_/]|--\w|\d+")
_NAME = re.compile(r" [A-Z]")
_ASIDE = re.compile(r" ?\([^()]*\)|[\s:.?¶]+$")
_MIN_ENTRY_WORDS = 2


class Describer:
    """Finds the features of sentences for one term."""

    def __init__(self, forms: Forms, cues: Cues) -> None:
        self._forms, self._cues = forms, cues
        # A section's sentences share their headings.
        self._share, self._introduces = cache(self._measure), cache(cues.introduces)

    def features(self, hit: Hit) -> Features | None:
        """None if the sentence neither has the term nor opens what stands under it."""
        sentence, text = hit.sentence, hit.sentence.text
        if sentence.heading:
            return None
        found = dict.fromkeys(roles(text, self._forms, self._cues), 1.0) | self._structure(hit)
        if "absent" in found and not (found["under"] or found["title"]):
            return None
        if 0 < found["heading"] < 0.5:  # the compound in the heading is a term of its own
            found.pop("compound", None)
        for mark, kind in sentence.marks:
            if self._forms.pattern.fullmatch(mark.strip(" .,:()")):
                found[f"marked_{kind}"] = 1
        stressed = found.keys() & {"marked_definition", "marked_emphasis"} or found["heading"] == 1
        states = "defines" in found or ("may_define" in found and bool(stressed))
        found["states"] = states and not text.endswith("?")
        found["defines"] = found["states"] or found["entry"]
        return found | dict.fromkeys(self._cues.within(plain(text)), 1.0) | _shape(text)

    def _structure(self, hit: Hit) -> Features:
        sentence, language = hit.sentence, self._cues.language
        *outer, nearest = hit.headings or (None,)
        label, heading = self._share(sentence.label), self._share(nearest)
        first = sentence.place == 0
        opens = first and sentence.paragraph == 1
        entry = first and label == 1 and len(sentence.text.split()) >= _MIN_ENTRY_WORDS
        opener = re.split("[ '’]", sentence.text, maxsplit=1)[0].lower() if entry else ""
        return {
            "under": max(first * label, opens * heading),
            "entry": entry,
            "entry_noun": opener in language.articles,
            "entry_kind": opener in language.indefinite,
            "label": label,
            "other_label": bool(sentence.label) and not label,
            "heading": heading,
            "outer_heading": max(map(self._share, outer), default=0),
            "title": self._titles(hit.headings[0])
            if nearest and opens and hit.offset < LEAD
            else 0,
            "opens_topic": opens * heading,
            "early_in_topic": heading / (sentence.paragraph + sentence.place),
            "opens_paragraph": first,
            "glossary": self._cues.heads_glossary(nearest or ""),
            "introduction": self._introduces(hit.file, hit.headings),
        }

    def _titles(self, title: str) -> float:
        """The share of a title that names the term, or a command for it as `git-rebase(1)` does."""
        share, name = self._share(title), title.partition(" ")[0].partition("(")[0]
        command = not (name.isalpha() and title.startswith(f"{name} "))
        names = command and any(m.end() == len(name) for m in self._forms.pattern.finditer(name))
        return share if names or share >= 0.5 else 0

    def _measure(self, title: str | None) -> float:
        """How much of a heading or a label is the term: 1 if it, or a synonym in it, is no more."""
        pattern = self._forms.pattern
        if not title or not pattern.search(title):
            return 0
        if not any(map(self._forms.stands_free, pattern.finditer(title))):
            return 0.3 / len(WORD.findall(title) or " ") ** 0.5  # `--commit` is only named after it
        for name in filter(pattern.search, (title, *_ASIDE.sub("", title).split(", "))):
            if self._cues.is_lead_in(pattern.sub("", name, 1)):
                return 1
        others = set(WORD.findall(pattern.sub(" ", title).lower()))
        share = 0.9 / (1 + 0.8 * len(others - self._cues.language.function_words))
        # `Feature selection` is about something else.
        return share / 2 if roles(title, self._forms, self._cues).isdisjoint({"ends"}) else share


def _shape(text: str) -> Features:
    size = text.count(" ") + 1
    return {
        "short": max(0, 10 - size) / 10,
        "length": min(size, 30) / 30,
        "long": min(max(0, size - 45) / 45, 2),
        "code": min(len(_CODE.findall(text)) / size * 4, 2),
        "names": min(len(_NAME.findall(text)) / size * 4, 1),
        "fragment": not text.rstrip("\"”“'’)» ").endswith((".", "!", ":", ";", "।")),
        "announces": text.endswith(":"),
        "question": text.endswith("?"),
    }
