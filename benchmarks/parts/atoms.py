"""Learning atoms and coding words, beside SPAMS."""

import math

import numpy as np

import polyseme
from benchmarks.inputs import Run, real_vectors, vector_file
from benchmarks.measure import Cost, apart, command, require, timed
from benchmarks.report import at_least, at_most, comparisons, duration, row, table
from polyseme.atoms.decompose import normalise
from polyseme.atoms.ksvd import learn_atoms
from polyseme.atoms.pursuit import encode, unexplained
from polyseme.atoms.settings import BuildSettings
from polyseme.engine.kernels.threads import cores
from polyseme.entries import Floats

SETTINGS = BuildSettings()
SPARSITY = SETTINGS.sparsity
_BEST = "float64", 4096
_TRIED = _BEST, ("float32", 512), ("float32", 4096)
TIME_FACTOR = 8  # times our time, for SPAMS
REPEATS = 3  # of coding, of which the fastest counts


def _spams_code(vectors: Floats, atoms: Floats, precision: str) -> Cost:
    """Coding, with its error."""
    import spams

    given = vectors.T.astype(precision), atoms.T.astype(precision)
    cost = timed(lambda: spams.omp(*given, L=SPARSITY, eps=0.0, numThreads=cores()))
    return cost._replace(result=np.square(vectors - cost.result.T @ atoms).sum(axis=1).mean())


def spams_coding(vectors: Floats, atoms: Floats) -> Cost:
    """The fastest coding that is right, in either precision."""
    exact = _spams_code(vectors, atoms, "float64")
    quick = [_spams_code(vectors, atoms, "float32") for _ in range(REPEATS)]
    right = [cost for cost in quick if abs(cost.result / exact.result - 1) < 0.01]
    return min([exact, *right], key=lambda cost: cost.seconds)


def spams_learning(vectors: Floats, count: int, precision: str, batch: int, seconds: int) -> Cost:
    import spams

    signals = vectors.T.astype(precision)
    asked = {"K": count, "mode": 3, "lambda1": SPARSITY, "iter": -seconds, "verbose": False}
    cost = timed(lambda: spams.trainDL(signals, numThreads=cores(), batchsize=batch, **asked))
    return cost._replace(result=np.ascontiguousarray(cost.result.T, np.float32))


def best_learning(vectors: Floats, count: int, seconds: int) -> Cost:
    """SPAMS at the settings that take it furthest. Half the time shows that it still gains."""
    table("SPAMS's precision", "batch", "time", "error")

    def attempt(precision: str, batch: int, budget: int) -> tuple[float, Cost]:
        cost = apart(spams_learning, vectors, count, precision, batch, budget)
        error = _error(vectors, cost.result)
        row(precision, batch, duration(cost.seconds), f"{error:.4f}")
        return error, cost

    tried = {settings: attempt(*settings, seconds) for settings in _TRIED}
    best = min(tried, key=lambda settings: tried[settings][0])
    halved = attempt(*best, -(-seconds // 2))
    return min(halved, tried[best], key=lambda found: found[0])[1]


def _error(vectors: Floats, atoms: Floats) -> float:
    return unexplained(vectors, atoms, *encode(vectors, atoms, SPARSITY))


def our_side(vectors: Floats, theirs: Floats) -> tuple[list[Cost], Cost]:
    """Learning up to the end of each round, and coding with the peer's atoms, with their errors."""
    list(learn_atoms(vectors[:100], 10, SPARSITY, 1, 0))  # loads the kernels
    codings = (timed(encode, vectors, theirs, SPARSITY) for _ in range(REPEATS))
    coding = min(codings, key=lambda cost: cost.seconds)
    learner, rounds, seconds = (
        learn_atoms(vectors, len(theirs), SPARSITY, SETTINGS.rounds, 0),
        [],
        0,
    )
    while (step := timed(next, learner, None)).result is not None:
        seconds += step.seconds
        rounds.append(step._replace(seconds=seconds, result=step.result.copy()))
    curve = [step._replace(result=_error(vectors, step.result)) for step in rounds]
    return curve, coding._replace(result=unexplained(vectors, theirs, *coding.result))


def whole_build(run: Run, vectors: Floats, count: int) -> None:
    """`build` from start to exit, beside SPAMS's learning alone, given several times as long."""
    out, file = run.path("model"), vector_file(run, len(vectors), True)
    ours = command("build", file, "--atoms", count, "--out", out)
    space = polyseme.load(out, cache=False).space
    require(len(space.words) == len(vectors), f"build kept {len(space.words):,} words")
    theirs = apart(spams_learning, vectors, count, *_BEST, math.ceil(TIME_FACTOR * ours.seconds))
    our_error, their_error = _error(vectors, np.array(space.atoms)), _error(vectors, theirs.result)
    comparisons()
    row(
        f"the error of `build` with {count:,} atoms on {len(vectors):,} × {vectors.shape[1]}; "
        f"beside SPAMS `trainDL` given {TIME_FACTOR} times as long",
        f"{our_error:.4f} in {ours}",
        f"{their_error:.4f} in {theirs}",
        *at_most(our_error / their_error, 1, "{:.3f}".format),
    )


def main(run: Run) -> None:
    words, count, seconds = run.size((60_000, 4000, 45), (2000, 100, 1))
    vectors = real_vectors(run).values[:words].copy()
    normalise(vectors)
    whole_build(run, vectors, count)
    learning = best_learning(vectors, count, seconds)
    coding = apart(spams_coding, vectors, learning.result)
    curve, ours = apart(our_side, vectors, learning.result)
    reached = next((step for step in curve if step.result <= ours.result), None)
    comparisons()
    row(
        f"learning {count:,} atoms on {len(vectors):,} × {vectors.shape[1]}, to the error of "
        f"SPAMS `trainDL` ({ours.result:.4f})",
        reached or "never",
        learning,
        *at_least(learning.seconds / reached.seconds if reached else 0, 8),
    )
    last = curve[-1]
    row(f"all {len(curve)} rounds, to {last.result:.4f}", duration(last.seconds), "", "", "")
    work = "coding those words with its atoms; beside SPAMS `omp`"
    row(work, ours, coding, *at_least(coding.seconds / ours.seconds, 10))
    excess = at_most(ours.result / coding.result - 1, 0.01, "{:+.2%}".format)
    row("the error of those codes", f"{ours.result:.4f}", f"{coding.result:.4f}", *excess)
