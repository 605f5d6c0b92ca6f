"""Checking the numbers in a dataclass of settings."""

import math

from polyseme.errors import InputError

MAX_SEED = 2**63 - 1  # what numpy and torch both take


def check_ranges(settings: object, prefix: str = "", **ranges: tuple[float, float]) -> None:
    """Refuse each named setting that is given and is outside its range, ends included."""
    for name, (least, most) in ranges.items():
        value = getattr(settings, name)
        if value is not None and not least <= value <= most:
            ceiling = f" and at most {most:,}" if most < math.inf else ""
            raise InputError(f"{prefix}{name} must be at least {least:,}{ceiling}, not {value:,}")
