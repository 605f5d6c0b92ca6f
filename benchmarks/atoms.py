"""Learning atoms and coding words, beside SPAMS. Each side runs in a process of its own."""

import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cyclopts
import numpy as np

SPARSITY = 5


def spams_side(path: Path, count: int, seconds: int) -> dict:
    import spams

    # In float64: in float32, this build's pursuit reads a threshold that was never set.
    signals, threads = np.load(path).astype(np.float64).T, os.cpu_count()
    start = time.perf_counter()
    atoms = spams.trainDL(
        signals, K=count, mode=3, lambda1=SPARSITY, iter=-seconds, numThreads=threads, verbose=False
    )
    result = {"atoms": atoms.T, "learning": time.perf_counter() - start, "coding": np.inf}
    for dtype in (np.float64, np.float32):  # coding is timed at its faster precision
        given = signals.astype(dtype), atoms.astype(dtype)
        start = time.perf_counter()
        codes = spams.omp(*given, L=SPARSITY, eps=0.0, numThreads=threads)
        result["coding"] = min(result["coding"], time.perf_counter() - start)
    return result | {"error": np.square(signals.T - codes.T @ atoms.T).sum(axis=1).mean()}


def our_side(path: Path, peer: dict) -> dict:
    from polyseme.atoms.ksvd import learn_atoms
    from polyseme.atoms.pursuit import encode, unexplained
    from polyseme.atoms.settings import BuildSettings

    vectors, theirs = np.load(path), np.ascontiguousarray(peer["atoms"], np.float32)
    list(learn_atoms(vectors[:100], 10, SPARSITY, 1, 0))  # compiles the kernels, or loads them
    start = time.perf_counter()
    codes = encode(vectors, theirs, SPARSITY)
    result = {"coding": time.perf_counter() - start, "error": unexplained(vectors, theirs, *codes)}
    start, rounds = time.perf_counter(), []
    for atoms in learn_atoms(vectors, len(theirs), SPARSITY, BuildSettings().rounds, 0):
        rounds.append((time.perf_counter() - start, atoms.copy()))
    result["curve"] = []
    for seconds, atoms in rounds:
        result["curve"].append((seconds, unexplained(vectors, atoms, *encode(vectors, atoms, 5))))
    return result


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main(vectors: str, *, words: int = 60_000, atoms: int = 4000, seconds: int = 45) -> None:
    """Print both sides' times and errors on the first words of a vector file."""
    from polyseme.atoms.decompose import normalise
    from polyseme.vectors import read_vectors

    values = read_vectors(vectors, words).values
    normalise(values)
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "vectors.npy"), values)
        peer = apart(spams_side, path, atoms, seconds)
        ours = apart(our_side, path, peer)
    print(f"{values.shape[0]:,} x {values.shape[1]}, {atoms:,} atoms")
    print(f"learning: SPAMS has error {peer['error']:.4f} after {peer['learning']:.1f} s")
    reached = next((at for at, error in ours["curve"] if error <= peer["error"]), np.inf)
    print(f"  polyseme has it after {reached:.1f} s: {peer['learning'] / reached:.1f}x")
    print("  and ends after {:.1f} s at {:.4f}".format(*ours["curve"][-1]))
    print(f"coding with SPAMS's atoms: SPAMS {peer['coding']:.2f} s, error {peer['error']:.4f}")
    print(f"  polyseme {ours['coding']:.2f} s, error {ours['error']:.4f}: ", end="")
    print(f"{peer['coding'] / ours['coding']:.1f}x, {ours['error'] / peer['error'] - 1:+.2%}")


if __name__ == "__main__":
    cyclopts.run(main)
