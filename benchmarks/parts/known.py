"""A cached word, `senses` and `gaps` on many words, each in a new process beside the release."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks.inputs import WARM, Run, cheap_entries
from benchmarks.measure import require
from benchmarks.report import at_least, comparisons, row, say
from polyseme import Entry

_TARGET = 5
_SCRIPT = Path(__file__).parent.parent / "known_words.py"
_WORK = {
    "define": "`define_many`, cached",
    "define_each": "`define`, cached, a word at a time",
    "senses": "`senses`",
    "gaps": "`gaps`, cached",
}


def _reworded(entry: Entry) -> Entry:
    """No two words have the same draft, as cheap entries do and real ones seldom."""
    drafts = (replace(each, text=f"{each.text} {entry.word}") for each in entry.definitions)
    return replace(entry, definitions=tuple(drafts))


def _seconds(python: list, *arguments: object) -> float:
    done = subprocess.run([*python, "-P", _SCRIPT, *arguments], capture_output=True, text=True)
    require(not done.returncode, f"{python[0]} failed:\n{done.stderr[-2000:]}")
    return float(done.stdout)


def main(run: Run) -> None:
    words = run.defined(run.size(2000, 50))
    entries = [
        [_reworded(entry).to_dict() for entry in cheap_entries(run, words, keep_all)]
        for keep_all in (False, True)
    ]
    given = {"warm": WARM, "entries": entries, "dictionary": str(run.glossary(words))}
    inputs = run.written("inputs.json", [json.dumps(given)])
    pythons = [sys.executable], [run.release_python, "-I"]
    for python in pythons:
        _seconds(python, "fill", inputs)
    say(f"Milliseconds a word, over {len(words):,} words, beside release 0.1.0.")
    comparisons()
    for work, name in _WORK.items():
        ours, before = (_seconds(python, work, inputs) * 1000 / len(words) for python in pythons)
        row(name, f"{ours:.2f}", f"{before:.2f}", *at_least(before / ours, _TARGET))
