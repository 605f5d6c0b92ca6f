"""Which elements of a page a browser would not show."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from cssselect2 import ElementWrapper, Matcher

from polyseme.corpus.readers.roles import Attributes, Element
from polyseme.corpus.readers.source import Source
from polyseme.corpus.readers.stylesheets import Rule, Sheet, rules_of

_HIDING_STYLE = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|mso-hide\s*:\s*all"
    r"|(?:font-size|opacity)\s*:\s*0(?:px|pt|em|%)?\s*(?:[;!]|$))",
    re.IGNORECASE,
)
_OPENS_AT_A_CLICK = re.compile(
    r"(?:^|\s)(?:tabpanel|tab-pane|tab-?content|tabbed-block|collapse|accordion-\w+)(?:\s|$)"
)


class Suspects(NamedTuple):
    """The few elements that some rule could hide. Only they are matched in full."""

    classes: frozenset[str | None]
    ids: frozenset[str | None]
    tags: frozenset[str | None]
    """None stands for any."""

    def include(self, tag: str, attributes: Attributes) -> bool:
        named = dict(attributes)
        return (
            _is_hidden_inline(tag, named)
            or not self.tags.isdisjoint((tag, None))
            or named.get("id", "") in self.ids
            or not self.classes.isdisjoint(named.get("class", "").split())
        )


class Visibility:
    """Of the elements of one page, which was parsed from `text`."""

    def __init__(self, root: Element, sheets: tuple[Sheet, ...], text: str, source: Source) -> None:
        self._source = source
        self._wrappers = {root: ElementWrapper.from_html_root(root)}
        self._matcher, classes, classless = _cascade(sheets)
        possible = [rule.selector for rule in classless if all(name in text for name in rule.names)]
        ids = frozenset(selector.id for selector in possible)
        tags = frozenset(selector.lower_local_name for selector in possible if not selector.id)
        self.suspects = Suspects(classes, ids, tags)

    def hides(self, element: Element) -> bool:
        """Whether to leave out an element that is among the suspects."""
        # A page that is hidden whole is waiting for its script.
        if element.tag in ("html", "body") or not (len(element) or element.text):
            return False
        if not (_is_hidden_inline(element.tag, element.attrib) or self._is_hidden_by_rule(element)):
            return False
        names = f"{element.get('class', '')} {element.get('role', '')}"
        text = "".join(element.itertext())
        return not _OPENS_AT_A_CLICK.search(names) and self._source.hides(text)

    def _is_hidden_by_rule(self, element: Element) -> bool:
        matches = [rule for *_, rule in self._matcher.match(self._wrap(element))]
        winners = {rule.property: rule for rule in sorted(matches, key=lambda rule: rule.important)}
        own = element.get("style", "")
        return any(r.hides and (r.important or r.property not in own) for r in winners.values())

    def _wrap(self, element: Element) -> ElementWrapper:
        wrappers, lineage = self._wrappers, [element]
        while lineage[-1] not in wrappers:
            lineage.append(lineage[-1].getparent())
        for ancestor in reversed(lineage[1:]):
            wrappers |= {child.etree_element: child for child in wrappers[ancestor].iter_children()}
        return wrappers[element]


def _is_hidden_inline(tag: str, named: Mapping[str, str]) -> bool:
    return (
        named.get("hidden", "until-found") != "until-found"
        or bool(_HIDING_STYLE.search(named.get("style", "")))
        or (tag == "dialog" and "open" not in named)
    )


@lru_cache(maxsize=8)
def _cascade(sheets: tuple[Sheet, ...]) -> tuple[Matcher, frozenset[str | None], list[Rule]]:
    """All the rules, the classes that some hide, and the rules that hide by anything else."""
    matcher = Matcher()
    rules = [rule for sheet in sheets for rule in rules_of(sheet)]
    for rule in rules:
        matcher.add_selector(rule.selector, rule)
    hiding = [rule for rule in rules if rule.hides]
    classes = frozenset(rule.selector.class_name for rule in hiding)
    return matcher, classes, [rule for rule in hiding if not rule.selector.class_name]
