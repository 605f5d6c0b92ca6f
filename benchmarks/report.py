"""Printing Markdown, a line at a time, so that a run that is cut short keeps its figures."""

from collections.abc import Callable

missed: list[str] = []
"""The targets that have been missed so far."""


def say(text: str) -> None:
    print(f"\n{text}", flush=True)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(*columns: str) -> None:
    print()
    row(*columns)
    print("|---|" + "--:|" * (len(columns) - 1), flush=True)


def comparisons() -> None:
    """Start the usual table."""
    table("work", "polyseme", "beside", "ratio", "target")


def duration(seconds: float) -> str:
    if seconds < 0.1:
        return f"{seconds * 1000:.1f} ms"
    return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.1f} s"


def memory(megabytes: float) -> str:
    return f"{megabytes:,.0f} MB"


def at_least(value: float, target: float) -> tuple[str, str]:
    """The cells of a ratio and of its target."""
    return f"{value:.2f}", _verdict(f"≥ {target:g}", value >= target)


def at_most(
    value: float, target: float, shown: Callable[[float], str] = "{:.2f}".format
) -> tuple[str, str]:
    return shown(value), _verdict(f"≤ {shown(target)}", value <= target)


def _verdict(target: str, met: bool) -> str:
    if not met:
        missed.append(target)
    return f"{target}, {'met' if met else '**missed**'}"
