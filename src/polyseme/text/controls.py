"""Making users' text safe to print."""

import re

# XML cannot hold most of these, a terminal obeys some, and others end a line for some readers.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def spell_controls(text: str) -> str:
    r"""Text with each control character spelled as in JSON: `\u001b`."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def printable(text: str) -> str:
    """Text on one line, with no control character."""
    return spell_controls(re.sub(r"[ \t\r\n]+", " ", text).strip(" "))
