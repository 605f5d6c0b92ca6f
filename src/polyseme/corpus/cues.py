"""Definition patterns: what the words around a term say about its role in a sentence."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from polyseme.corpus.languages import language_of

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_NEVER = "(?!)"
_REACH = 60
"""Characters before a term that a pattern can see, unless it is to open the sentence."""
_SLOT = 4
"""Words of a term, with its article."""
_QUOTES = re.compile('["“”„‘`*]')
_OTHER_QUOTES = re.compile(r"[«‹] ?| ?[»›]|(?<!\w)'|(?<=\w{4})'(?!\w)")  # but no apostrophe
_NAME_GAPS = re.compile(r"[/_.(]|-(?!ce)")
_QUOTED = re.compile(r"""["“„«‘]([^"“”«»‘’]{1,50})["”“»’]""")


def plain(text: str) -> str:
    """Text as the patterns read it: in lower case, with no quotation marks."""
    text = _QUOTES.sub("", text.lower().replace("’", "'"))
    return text if text.isascii() and "'" not in text else _OTHER_QUOTES.sub("", text)


def cue_phrases(tag: str, *names: str) -> list[str]:
    """The phrases of some of a language's lists in cues.toml."""
    lists = (_TABLES.get(tag, {}).get(name, "").split(",") for name in names)
    return [phrase for listed in lists for phrase in map(str.strip, listed) if phrase]


@cache
def cues_of(tag: str) -> Cues:
    return Cues(tag)


class Cues:
    """The patterns of one language. In one that we do not know, only punctuation speaks."""

    def __init__(self, tag: str) -> None:
        self.language = language = language_of(tag)

        def cue(*names: str) -> str:
            return _either(cue_phrases(language.tag, *names))

        a, the, be = _either(language.indefinite), _either(language.definite), cue("is")
        article, adverb = f"(?:{a}|{the})", r"(?:(?:\w+(?:ly|ment|mente)|just|also|often|either) )?"
        called = rf"{cue('called', 'is_called')}{adverb}{article}?"
        # What may come between a term and its verb: `(PLC)`, `, or tree,` and `of a work`.
        aside = rf" ?(?:\([^()]*\) ?|, {cue('or', 'called')}[^,]{{1,40}}, )?"
        qualifier = rf"(?:{cue('of')}(?:[^\s,]+ ){{1,7}}?)?"
        fact = rf"(?!{adverb}{cue('opinions')})"
        self._subject = re.compile(
            rf"^(?:(?!{cue('asides')})(?:\S+ ){{0,5}}\S+, |[^\W\d]+ ?: |\W+|\w?[\d.]*[.)] )?"
            rf"(?:{cue('the_term')}{article}?|{cue('each')}?{article}?)$"
        )
        self._just_before = _compiled(
            indefinite=rf"\b{a}$",
            definite=rf"\b{the}$",
            governed=rf"\b{cue('of')}{article}?$",
            each=rf"\b{cue('each')}$",
            named=rf"\b{cue('the_term')}{article}?$",
            called=rf"\b{called}$",
            is_called=rf"\b(?:{be}(?:\w+ ){{0,2}}|, (?:\w+ )?|\((?:\w+ )?){called}$"
            rf"|\b{cue('is_called')}{adverb}{article}?$",
            alias=rf"(?:, {cue('or', 'that_is')}|\((?:{cue('or')})?){article}?$",
        )
        self._after = _compiled(
            is_a=rf"{aside}{qualifier}{be}{adverb}{a}{fact}",
            is_the=rf"{aside}{qualifier}{be}{adverb}{the}{fact}",
            is_kind=rf"{aside}{be}(?:\S+ ){{0,3}}{cue('kinds')}",
            are=rf"{aside}are {adverb}{fact}(?!\S+ed |not |\S+ly )"
            r"(?:(?!(?:in|on|at|to|by|as|with|for|from) )\S+ ){0,2}\w+s "
            r"(?:that|which|of|used|such|where|whose|with|for) ",
            means=rf"{aside}(?:{article}\w+ |{qualifier}){cue('means')}",
            does=rf"{aside}{adverb}{cue('does')}",
            qualified=rf"{aside}{cue('of')}",
            be=rf"{aside}{be}",
            colon=rf"{aside}(?::|[-–—]+) \S",
            apposition=rf" ?(?:[,(—–]|--) ?(?:{cue('that_is')}|{a})",
            bracket=r" \((?!see |e\.g)(?:[^\s()]+ ){2}",
            glossed=rf"(?: \w+){{0,4}}(?: \(|, )(?:{cue('that_is')})",
            called_after=rf" {cue('called_after')}",
        )
        self._sentence = _compiled(
            pointer=f"^{cue('pointers')}",
            aside=rf"\b{cue('asides')}",
            opens_aside=f"^{cue('asides')}",
            modal=rf" {cue('modals')}",
            classifies=rf" (?:{be}{a}|{cue('means', 'kinds', 'called', 'is_called')})",
            describes=rf" {cue('does')}",
        )
        self._glossary = re.compile(rf"\b{cue('glossaries')}")
        self._introduction = re.compile(rf"\b{cue('glossaries', 'tutorials')}")
        self._lead_in = re.compile(rf"\W*(?:\w?[\d.]*\d\.? )?{article}?[ :.()]*")
        means = rf"[^,]{{0,40}}?(?P<means>\b{cue('means')})"
        self.link = re.compile(
            rf"(?i)[\"”“»’'`*]*{aside}(?:{means}|{be}{adverb}(?={article}))"
        ).match
        """Matches what stands between a term and its definition: ` of a work means `, ` is `."""
        verb = rf"{be}{adverb}{article}|{cue('means', 'called_after')}|are "
        self._telling = re.compile(rf" (?:{verb}|(?P<called>{cue('called', 'is_called')}))")

    def around(self, before: str, after: str) -> set[str]:
        """The names of the patterns that hold for a term between two `plain` texts."""
        near = " ".join(before[-_REACH:].split(" ")[-_SLOT - 3 :])
        found = {name for name, pattern in self._just_before if pattern.search(near)}
        if len(before) < 2 * _REACH and self._subject.match(before):
            found.add("subject")
        return found | self.following(after)

    def following(self, after: str) -> set[str]:
        """Those of them that read only the text after it."""
        return {name for name, pattern in self._after if pattern.match(after)}

    def within(self, sentence: str) -> set[str]:
        """The names of the patterns that hold for a `plain` sentence as a whole."""
        return {name for name, pattern in self._sentence if pattern.search(sentence)}

    def is_lead_in(self, text: str) -> bool:
        """Whether a text is no more than the number and the article that open a heading."""
        return bool(self._lead_in.fullmatch(plain(text)))

    def heads_glossary(self, heading: str) -> bool:
        return bool(self._glossary.search(f"{plain(heading)} "))

    def introduces(self, file: str, headings: Iterable[str]) -> bool:
        """Whether a file's name and some headings promise the basics."""
        names = _NAME_GAPS.sub(" ", plain(" ".join([file, *headings, ""])))
        return bool(self._introduction.search(names))

    def defined(self, sentence: str) -> str:
        """The parts of a sentence where a term that it defines would stand."""
        text, parts = sentence.lower(), _QUOTED.findall(sentence)
        for match in self._telling.finditer(text):
            start, end = match.span()
            after, before = text[end : end + _REACH], text[max(start - _REACH, 0) : start]
            parts += after.split()[:_SLOT] if match["called"] else before.split()[-_SLOT:]
        return " ".join(parts)


def _either(phrases: Iterable[str]) -> str:
    """Any of some phrases, with the space after it."""
    listed = sorted(filter(None, phrases), key=lambda phrase: (-len(phrase), phrase))
    return f"(?:(?:{'|'.join(map(re.escape, listed)) or _NEVER})(?:[,:]? |(?<=')|(?=[.)])))"


def _compiled(**patterns: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(name, re.compile(pattern)) for name, pattern in patterns.items()]
