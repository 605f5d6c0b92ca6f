"""JSON Lines, the one format that holds all of an entry."""

import json
from typing import BinaryIO

from polyseme.export.glossary import Glossary, write_and_flush
from polyseme.text.controls import spell_controls


def write_jsonl(glossary: Glossary, file: BinaryIO) -> None:
    extra = {"field": glossary.field} if glossary.field else {}
    if glossary.language != "en":
        extra["language"] = glossary.language
    lines = (json.dumps(entry.to_dict() | extra, ensure_ascii=False) for entry in glossary.entries)
    write_and_flush((spell_controls(line) + "\n" for line in lines), file)
