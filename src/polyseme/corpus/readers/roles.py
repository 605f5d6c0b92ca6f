"""What an element of HTML is to a reader, by its tag and by the usual tools' class names."""

import re
from functools import lru_cache
from typing import Any, Literal

from polyseme.corpus.blocks import MarkKind

type Element = Any
type Attributes = tuple[tuple[str, str], ...]
type Role = MarkKind | Literal["inline", "block", "skipped"]

NO_TEXT = ("img", "link", "meta", "noscript", "script", "style", "svg", "template", "title")
BLOCK_TAGS = frozenset(
    """
    address article aside blockquote body br caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li main menu nav ol
    p pre section summary table tbody td tfoot th thead tr ul
    """.split()  # noqa: SIM905
)
"""A sentence goes on through any other element."""


def _each(role: Role, names: str) -> dict[str, Role]:
    return dict.fromkeys(names.split(), role)


_TAGS = (
    _each("block", " ".join(BLOCK_TAGS))
    | _each("definition", "dfn")
    | _each("emphasis", "b em i mark strong u")
    | _each("code", "code kbd samp tt var")
    | _each("skipped", "button datalist del footer iframe math menu nav pre rp rt s select strike")
    | _each("skipped", "textarea")
)
_CLASSES = (
    _each("definition", "firstterm glossterm std-term")
    | _each("code", "command replaceable userinput")
    | _each("inline", "application")
    | _each("skipped", "headerlink hash-link viewcode-link section-number classifier linenos")
    | _each("skipped", "footnote-reference footnote-ref footnote-backref fn-bracket footnoteref")
    | _each("skipped", "sig-param admonition-title markdown-alert-title sr-only visually-hidden")
)
_FURNITURE = re.compile(
    r"(?:^|\s)(?:nav|navbar|navigation|navheader|navfooter|banner|contentinfo|search|menu|sidebar"
    r"|\w*-?sidebar-(?:toc|nav|menu)[\w-]*|sphinxsidebar"
    r"|breadcrumbs?|footer|toc|toctree-wrapper|doc-pagebreak|doc-noteref)(?:\s|$)"
)
_TERM_LINK = re.compile(r"#term-|glossary[^#/]{0,20}#.")


def role_of(tag: str, attributes: Attributes) -> Role:
    role, named = _TAGS.get(tag, "inline"), dict(attributes)
    classes = named.get("class", "")
    is_region = tag in ("div", "table", "td", "ul") and "sect" not in classes
    if role == "skipped" or (is_region and _FURNITURE.match(named.get("id", ""))):
        return "skipped"
    if role == "inline" and "href" in named:
        role = "definition" if _TERM_LINK.search(named["href"]) else "link"
    return _by_class(tag, named.get("role", "")) or _by_class(tag, classes) or role


@lru_cache(maxsize=4096)
def _by_class(tag: str, classes: str) -> Role | None:
    names = classes.split()
    if tag not in ("html", "body", "section") and _FURNITURE.search(classes):
        return "skipped"
    if (tag, classes) in (("td", "icon"), ("a", "footnote")) or (tag == "div" and "math" in names):
        return "skipped"
    role = next((_CLASSES[name] for name in names if name in _CLASSES), None)
    return role if role == "skipped" or tag not in BLOCK_TAGS else None
