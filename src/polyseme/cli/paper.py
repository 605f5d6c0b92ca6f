"""`polyseme paper`: the paper's comparison and its two pictures."""

from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

import polyseme
from polyseme.define.lstm.settings import LstmSettings
from polyseme.dictionary import read_dictionary
from polyseme.dictionary.word_list import read_words
from polyseme.errors import InputError, require_extra
from polyseme.files.writing import why_unwritable
from polyseme.paper.systems import SYSTEMS
from polyseme.progress import log

paper = App(name="paper", help="Rerun the paper's comparison, and draw its pictures.")


@paper.command
def compare(
    *,
    test_words: Path,
    work: Path,
    out: Path,
    model: Path | None = None,
    dictionary: Path | None = None,
    systems: Annotated[list[str] | None, Parameter(consume_multiple=True)] = None,
    seeds: int = 1,
    show_words: Path | None = None,
    lm_model: Path | None = None,
    lm_words: int | None = None,
    lstm: Annotated[LstmSettings | None, Parameter(negative=None)] = None,
) -> None:
    """Train and score the paper's systems, and write the table. Run it again to resume or extend.

    Parameters
    ----------
    test_words
        A list of the words to test on, which are kept out of training.
    work
        The folder for the trained models and all their outputs.
    out
        The folder for the table, which has every system that is finished in --work.
    model
        The model whose vectors and atoms to use. By default the embedded English model.
    dictionary
        A WordNet folder, or a table of words and definitions. By default the installed WordNet.
    systems
        Run only these, in this order: ne, ne-star, random, w2def, w2def-star, heu, stgs, gs,
        gs-no-pos, gs-no-regularizer, gs-no-characters, lm.
    seeds
        Train each system this many times.
    show_words
        A list of test words whose outputs are copied to --out.
    lm_model
        The model for the lm row, by default --model. It is not trained here, so it is tested
        only on the words that its own training excluded.
    lm_words
        Test lm, which is slow, on a seeded sample of this many test words.
    """
    require_extra("train", "the comparison")
    from polyseme.paper.comparison import Comparison, comparison_splits

    names = systems or list(SYSTEMS)
    if unknown := [name for name in names if name not in SYSTEMS]:
        raise InputError(f"there is no system {unknown[0]!r}; choose from {', '.join(SYSTEMS)}")
    if seeds < 1 or (lm_words is not None and lm_words < 1):
        raise InputError("--seeds and --lm-words must be at least 1")
    if problem := why_unwritable(work) or why_unwritable(out):
        raise InputError(f"cannot write the comparison: {problem}; choose another folder")
    source, shown = polyseme.load(model), read_words(show_words) if show_words else []
    lm = polyseme.load(lm_model or model, unfiltered=True)
    splits = comparison_splits(source, read_dictionary(dictionary), read_words(test_words))
    comparison = Comparison(source, splits, work, lstm or LstmSettings())
    for name in names:
        if name == "lm":
            comparison.run_lm(lm, lm_words)
        else:
            for seed in range(seeds):
                comparison.run(SYSTEMS[name], seed)
        table = comparison.report(out, shown)
    print(table, end="")


@paper.command
def matching(word: str, /, *, model: Path, out: Path, trace: Path | None = None) -> None:
    """Draw how MATCH's weights over a training word's atoms changed, for each of its definitions.

    Parameters
    ----------
    word
        A word that the model was trained on.
    model
        The folder of a gs or stgs model.
    out
        The picture to write: .png, .svg or .pdf.
    trace
        Also write the numbers to this JSON file.
    """
    _draw("matching", word, model, out, trace)


@paper.command
def gates(word: str, /, *, model: Path, out: Path, trace: Path | None = None) -> None:
    """Draw how much each input of the gate contributes to each word of a word's definitions.

    Parameters
    ----------
    word
        The word to define.
    model
        The folder of a model with an LSTM definer.
    out
        The picture to write: .png, .svg or .pdf.
    trace
        Also write the numbers to this JSON file.
    """
    _draw("gates", word, model, out, trace)


def _draw(
    picture: Literal["matching", "gates"], word: str, model: Path, out: Path, trace: Path | None
) -> None:
    require_extra("train", "reading an LSTM")
    require_extra("study", "drawing")
    from polyseme.paper import pictures, traces

    steps: dict[str, tuple[Any, Any]] = {
        "matching": (traces.matching, pictures.draw_matching),
        "gates": (traces.gates, pictures.draw_gates),
    }
    find, draw = steps[picture]
    found = find(polyseme.load(model), word)
    pictures.save(draw(found), out)
    if trace:
        traces.write_traces(found, trace)
    log.info("Wrote %s", out)
