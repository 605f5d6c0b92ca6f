"""Numeric settings, each declared once with its default, its range and its help."""

import math
from dataclasses import field, fields
from typing import Any

from polyseme.errors import InputError

MAX_SEED = 2**63 - 1  # what numpy and torch both take


def ranged[T](default: T, least: float, most: float, doc: str) -> T:
    """A dataclass field whose help gives its range, ends included, for `check_ranges` to hold."""
    span = f"At least {least:,}" if most == math.inf else f"From {least:,} to {most:,}"
    return field(default=default, doc=f"{doc} {span}.", metadata={"range": (least, most)})


def check_ranges(settings: Any, prefix: str = "") -> None:
    """Refuse each `ranged` setting that is given and is outside its range."""
    for setting in fields(settings):
        name, value = setting.name, getattr(settings, setting.name)
        if value is None or "range" not in setting.metadata:
            continue
        least, most = setting.metadata["range"]
        if not least <= value <= most:
            ceiling = f" and at most {most:,}" if most < math.inf else ""
            raise InputError(f"{prefix}{name} must be at least {least:,}{ceiling}, not {value:,}")
