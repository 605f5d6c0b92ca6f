"""Learning atoms and coding words, beside SPAMS."""

import numpy as np

from benchmarks.inputs import Run, real_vectors
from benchmarks.measure import Cost, apart, timed
from benchmarks.report import at_least, at_most, comparisons, duration, row
from polyseme.atoms.decompose import normalise
from polyseme.atoms.ksvd import learn_atoms
from polyseme.atoms.pursuit import encode, unexplained
from polyseme.atoms.settings import BuildSettings
from polyseme.entries import Floats
from polyseme.kernels.threads import cores

SETTINGS = BuildSettings()
SPARSITY = SETTINGS.sparsity
REPEATS = 3  # of coding, of which the fastest counts


def spams_side(vectors: Floats, count: int, seconds: int) -> tuple[Cost, Cost]:
    """Learning, with its atoms, and coding, with its error."""
    import spams

    # In float64: in float32, this build's pursuit reads a threshold that was never set.
    signals, threads = vectors.astype(np.float64).T, cores()
    asked = {"K": count, "mode": 3, "lambda1": SPARSITY, "iter": -seconds, "verbose": False}
    learning = timed(lambda: spams.trainDL(signals, numThreads=threads, **asked))

    def code(dtype: type) -> Cost:
        given = signals.astype(dtype), learning.result.astype(dtype)
        return timed(lambda: spams.omp(*given, L=SPARSITY, eps=0.0, numThreads=threads))

    exact = code(np.float64)
    error = np.square(signals.T - exact.result.T @ learning.result.T).sum(axis=1).mean()
    # Coding is timed at its faster precision.
    coding = min([exact, *(code(np.float32) for _ in range(REPEATS))], key=lambda c: c.seconds)
    return learning, coding._replace(result=error)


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

    def error(atoms: Floats) -> float:
        return unexplained(vectors, atoms, *encode(vectors, atoms, SPARSITY))

    curve = [step._replace(result=error(step.result)) for step in rounds]
    return curve, coding._replace(result=unexplained(vectors, theirs, *coding.result))


def main(run: Run) -> None:
    words, count, seconds = run.size((60_000, 4000, 45), (2000, 100, 1))
    vectors = real_vectors(run).values[:words].copy()
    normalise(vectors)
    learning, coding = apart(spams_side, vectors, count, seconds)
    curve, ours = apart(our_side, vectors, np.ascontiguousarray(learning.result.T, np.float32))
    reached = next((step for step in curve if step.result <= coding.result), None)
    comparisons()
    row(
        f"learning {count:,} atoms on {len(vectors):,} × {vectors.shape[1]}, to the error of "
        f"SPAMS `trainDL` ({coding.result:.4f})",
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
