"""The `polyseme` command: a thin layer over the library."""

import logging
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from polyseme.errors import PolysemeError
from polyseme.progress import log

app = App(
    name="polyseme",
    help="Find the senses folded into a word's vector, and write a definition for each.",
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)
for _order, (_name, _module, _summary) in enumerate(
    [
        ("define", "words", "Write a definition for each sense of some words."),
        ("senses", "words", "Show the atoms of some words, with their near words."),
        ("terms", "words", "List the words most particular to a corpus."),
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


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Return 0, or 1 if some words were unknown, or 2 for bad input or usage."""
    handler = logging.StreamHandler(sys.stderr)
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        status = app(argv, exit_on_error=False, print_error=False)
        sys.stdout.flush()
        return status or 0
    except BrokenPipeError:  # the reader has what it wants, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (PolysemeError, CycloptsError) as error:
        log.error("polyseme: %s", " ".join(str(error).splitlines()))
        return 2
    except OSError as error:
        log.error(
            "polyseme: %s", f"{error.filename}: {error.strerror}" if error.filename else error
        )
        return 2
    except KeyboardInterrupt:
        return 130
    finally:
        log.removeHandler(handler)
