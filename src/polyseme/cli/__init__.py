"""The `polyseme` command: a thin layer over the library."""

import _thread
import logging
import os
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from cyclopts import App, CycloptsError, Parameter

from polyseme.errors import PolysemeError
from polyseme.progress import log
from polyseme.text.controls import spell_controls

# How torch, the system, the loader of libraries and threads say it, each with its own error.
_NO_MEMORY = re.compile(
    "(?i)allocate memory|out of memory|bad_alloc|failed to map segment|can't start new thread"
)

app = App(
    name="polyseme",
    help="Find the senses folded into a word's vector, and write a definition for each.",
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)
for _order, (_name, _module, _summary) in enumerate(
    [
        ("glossary", "glossary", "Draft a glossary from documents, in one step that resumes."),
        ("define", "words", "Write a definition for each sense of some words."),
        ("senses", "words", "Show the atoms of some words, with their near words."),
        ("terms", "terms", "List the terms of a corpus that are worth defining."),
        ("usages", "usages", "Show the passages that use a term, the most defining first."),
        ("gaps", "words", "List the senses that a dictionary lacks."),
        ("info", "models", "Say what a model holds."),
        ("build", "models", "Make a model from word vectors, or from documents."),
        ("atoms", "models", "Export a model's atoms and codes."),
        ("train", "models", "Make a model with a newly trained definer."),
        ("evaluate", "evaluate", "Score definitions against a dictionary with BLEU."),
        ("study", "study", "Judge definitions blind, and analyse the labels."),
        ("serve", "serve", "Explore, review and judge in the browser."),
        ("paper", "paper", "Rerun the paper's comparison, and draw its pictures."),
    ]
):
    app.command(f"polyseme.cli.{_module}:{_name}", name=_name, help=_summary, sort_key=_order)


class _Printable(logging.Formatter):
    """Messages quote file names and settings, which a terminal must not obey."""

    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(map(spell_controls, super().format(record).split("\n")))


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Return 0, or 1 if some words were unknown, or 2 for bad input or usage."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Printable())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with _heeding_ctrl_c():
            status = app(argv, exit_on_error=False, print_error=False)
        sys.stdout.flush()
        return status or 0
    except BrokenPipeError:  # the reader has what it wants, as `head` does
        return 0
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if (message := _explain(error)) is None:
            raise
        log.error("polyseme: %s", " ".join(message.splitlines()))
        return 2
    finally:
        log.removeHandler(handler)
        _settle(sys.stdout)
        _settle(sys.stderr)


@contextmanager
def _heeding_ctrl_c() -> Iterator[None]:
    """Repeat a Ctrl-C that Python ignored in a callback from C, as it does while numba compiles."""
    usual, repeats = sys.unraisablehook, []

    def hook(ignored: sys.UnraisableHookArgs) -> None:
        if ignored.exc_type is KeyboardInterrupt:
            repeats.append(threading.Timer(0.05, _thread.interrupt_main))
            repeats[-1].start()
        else:
            usual(ignored)

    sys.unraisablehook = hook
    try:
        yield
    finally:
        sys.unraisablehook = usual
        for repeat in repeats:
            repeat.cancel()
        if repeats:  # the callback that was cut short may have caused another error meanwhile
            raise KeyboardInterrupt


def _explain(error: Exception) -> str | None:
    """The message for a fault of the input or of the machine. None for a fault of polyseme."""
    if isinstance(error, PolysemeError | CycloptsError):
        return str(error)
    if isinstance(error, MemoryError) or _NO_MEMORY.search(str(error)):
        return "out of memory; use a smaller input or smaller settings, or a larger machine"
    if isinstance(error, OSError):
        return f"{error.filename or 'cannot go on'}: {error.strerror or error}"
    return None


def _settle(stream: TextIO) -> None:
    """Drop what a full disk or a closed pipe refuses, or Python would complain again at exit."""
    try:
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
