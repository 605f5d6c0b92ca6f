"""What an element of HTML is to a reader, by its tag and by the usual tools' class names."""

import re
from functools import lru_cache
from typing import Any, Literal

from polyseme.corpus.blocks import MarkKind

type Element = Any
type Role = MarkKind | Literal["inline", "block", "skipped"]


def _each(role: Role, names: str) -> dict[str, Role]:
    return dict.fromkeys(names.split(), role)


_TAGS = (
    _each("definition", "dfn")
    | _each("emphasis", "b em i mark strong u")
    | _each("code", "code kbd samp tt var")
    | _each("inline", "a abbr acronym bdi bdo big cite data font img ins label nobr q ruby small")
    | _each("inline", "span sub sup time wbr")
    | _each("skipped", "button datalist del footer head iframe math menu nav noscript pre rp rt")
    | _each("skipped", "s script select strike style svg template textarea title")
)
_CLASSES = (
    _each("definition", "firstterm glossterm std-term")
    | _each("code", "command replaceable userinput")
    | _each("inline", "application")
    | _each("skipped", "headerlink hash-link viewcode-link section-number classifier linenos")
    | _each("skipped", "footnote-reference footnote-ref footnote-backref fn-bracket footnoteref")
    | _each("skipped", "admonition-title markdown-alert-title sr-only visually-hidden")
)
_FURNITURE = re.compile(
    r"(?:^|\s)(?:nav|navbar|navigation|navheader|navfooter|banner|contentinfo|search|menu|sidebar"
    r"|sphinxsidebar|breadcrumbs?|footer|toc|toctree-wrapper|doc-pagebreak|doc-noteref)(?:\s|$)"
)
_HIDING = re.compile(
    r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|mso-hide\s*:\s*all"
    r"|(?:font-size|opacity)\s*:\s*0(?:px|pt|em|%)?\s*(?:[;!]|$))",
    re.IGNORECASE,
)
_TERM_LINK = re.compile(r"#term-|glossary[^#/]*#.")


def role_of(element: Element, tag: str) -> Role:
    role = _TAGS.get(tag, "block")
    if role == "skipped" or tag in ("html", "body"):
        return role
    if tag == "sup" and element.find("a") is not None:  # the mark of a footnote
        return "skipped"
    if tag == "dialog" and element.get("open") is None:
        return "skipped"
    for name, value in element.items():
        if name == "class" or name == "role":
            role = _by_class(tag, value) or role
        elif name == "href" and role == "inline":
            role = "definition" if _TERM_LINK.search(value) else "link"
        elif name == "hidden" and value != "until-found":
            # A tab's text is hidden only until its tab is chosen.
            role = role if element.get("role") == "tabpanel" else "skipped"
        elif name == "style" and _HIDING.search(value):
            role = "skipped"
        elif name == "id" and tag in ("div", "table", "td", "ul") and _FURNITURE.match(value):
            role = role if "sect" in element.get("class", "") else "skipped"
        if role == "skipped":
            break
    return role


def is_inline(tag: str) -> bool:
    """Whether a sentence goes on after such an element."""
    return _TAGS.get(tag, "block") not in ("block", "skipped") or tag in _WITHIN_SENTENCES


_WITHIN_SENTENCES = frozenset(
    ("button", "del", "math", "rp", "rt", "s", "script", "select", "strike", "style", "svg")
)


@lru_cache(maxsize=4096)
def _by_class(tag: str, classes: str) -> Role | None:
    names = classes.split()
    if tag != "section" and _FURNITURE.search(classes):
        return "skipped"
    if (tag, classes) in (("td", "icon"), ("a", "footnote")) or (tag == "div" and "math" in names):
        return "skipped"
    role = next((_CLASSES[name] for name in names if name in _CLASSES), None)
    return role if role == "skipped" or is_inline(tag) else None
