"""The rules of a page's stylesheets that show or hide its elements."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

import tinycss2
from cssselect2 import SelectorError, compile_selector_list

from polyseme.corpus.readers.roles import Element

_HIDING = {"display": ("none",), "visibility": ("hidden", "collapse")}
_ON_REQUEST = re.compile(r":(?:hover|focus(?:-\w+)?|active|checked|target)\b")
_ALWAYS = re.compile(r"\s*(?:(?:only\s+)?(?:all|screen)\s*(?:,.*)?)?", re.IGNORECASE)
_NOT_ON_SCREEN = re.compile(r"\s*(?:only\s+)?(?:print|speech|aural)\b[^,]*", re.IGNORECASE)
_IMPORT = re.compile(r"""@import\s+(?:url\(\s*)?["']?([^"')\s;]+)["']?\s*\)?([^;]*)""")
_NAME = re.compile(r"[.#\[]([\w-]+)")


class Rule(NamedTuple):
    selector: Any
    property: str
    hides: bool
    important: bool
    names: tuple[str, ...]
    """Classes, ids and attributes without which a page cannot match it."""


class Sheet(NamedTuple):
    text: str
    always: bool
    """False for a sheet that applies only on some screens."""


def stylesheets_of(root: Element, load: Callable[[str], bytes]) -> tuple[Sheet, ...]:
    """A page's own sheets and the local ones that it links. Nothing is fetched from the web."""
    sheets: list[Sheet] = []
    seen: set[str] = set()

    def add(text: str, folder: str, media: str) -> None:
        if not _NOT_ON_SCREEN.fullmatch(media):
            for link, its_media in _imports(text):
                follow(link, folder, its_media or media)
            sheets.append(Sheet(text, bool(_ALWAYS.fullmatch(media))))

    def follow(link: str, folder: str, media: str) -> None:
        with suppress(OSError, KeyError, ValueError):  # a browser too goes on without it
            url = urlsplit(link)
            path = posixpath.normpath(posixpath.join(folder, unquote(url.path)))
            if not url.scheme and not url.netloc and path not in seen and len(seen) < 100:
                seen.add(path)
                add(_decoded(load(path)), posixpath.dirname(path), media)

    for element in root.iter("style", "link"):
        if next(element.iterancestors("noscript", "template"), None) is not None:
            continue
        if element.tag == "style":
            add(element.text or "", "", element.get("media", ""))
        elif element.get("rel", "").lower() == "stylesheet":
            follow(element.get("href", ""), "", element.get("media", ""))
    return tuple(dict.fromkeys(reversed(sheets)))[::-1]  # of two copies, the later counts


# The pages of a site share their sheets.
_imports = lru_cache(maxsize=32)(_IMPORT.findall)


@lru_cache(maxsize=32)
def _decoded(sheet: bytes) -> str:
    return sheet.decode("utf-8-sig", "replace")


@lru_cache(maxsize=32)
def rules_of(sheet: Sheet) -> list[Rule]:
    """Rules that always hide, and those that may show: on some screens, or at a click."""
    return list(_rules(tinycss2.parse_stylesheet(sheet.text, True, True), sheet.always))


def _rules(nodes: Iterable[Any], always: bool) -> Iterator[Rule]:
    for node in nodes:
        if node.type == "error" or node.content is None:
            continue
        if node.type == "qualified-rule":
            if any(part.type == "ident" and part.lower_value in _HIDING for part in node.content):
                yield from _style_rules(node, always)
        elif node.lower_at_keyword in ("media", "layer", "supports"):
            condition = "" if node.lower_at_keyword == "layer" else tinycss2.serialize(node.prelude)
            if not _NOT_ON_SCREEN.fullmatch(condition):
                inner = tinycss2.parse_rule_list(node.content, True, True)
                yield from _rules(inner, always and bool(_ALWAYS.fullmatch(condition)))


def _style_rules(node: Any, always: bool) -> Iterator[Rule]:
    written = tinycss2.serialize(node.prelude)
    for declaration in tinycss2.parse_blocks_contents(node.content, True, True):
        if declaration.type != "declaration" or declaration.lower_name not in _HIDING:
            continue
        name = declaration.lower_name
        hides = tinycss2.serialize(declaration.value).strip().lower() in _HIDING[name]
        if hides and not always:
            continue
        for text in [written] if "(" in written else written.split(","):
            names = () if "(" in text or "\\" in text else tuple(_NAME.findall(text))
            with suppress(SelectorError):
                wanted = text if hides else _ON_REQUEST.sub(":not(.never-used)", text)
                for selector in compile_selector_list(wanted):
                    if not selector.pseudo_element and not selector.never_matches:
                        yield Rule(selector, name, hides, declaration.important, names)
