"""The `usages` command: a term's concordance."""

from dataclasses import asdict
from pathlib import Path
from typing import Literal

import polyseme
from polyseme.cli.output import report, say_json
from polyseme.errors import UnknownWordError
from polyseme.text.controls import printable


def usages(
    word: str,
    /,
    *,
    model: Path | None = None,
    limit: int | None = None,
    format: Literal["text", "jsonl"] = "text",
) -> int:
    """Show the passages of a corpus that use a term, the most defining first.

    Parameters
    ----------
    word
        The term, in any of its spellings. Put one of several words in quotation marks.
    model
        A folder that `build --corpus` wrote.
    limit
        How many passages to show. By default all.
    format
        Text to read, or a line of JSON for each passage.
    """
    try:
        found = polyseme.load(model).usages(word, limit)
    except UnknownWordError as error:
        return report([error])
    for usage in found:
        if format == "jsonl":
            say_json(asdict(usage))
        else:
            place = f"{usage.file}:{usage.line}" + (f" [{usage.heading}]" if usage.heading else "")
            print(f"{printable(place)}\n    {printable(usage.text)}")
    return 0
