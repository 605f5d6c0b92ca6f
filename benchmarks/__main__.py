"""The benchmark command."""

import os
import platform
import re
import sys
import tempfile
import traceback
from dataclasses import replace
from importlib import import_module, metadata
from pathlib import Path
from typing import Annotated, Literal, get_args

import cyclopts

from benchmarks.inputs import Run, warm_up
from benchmarks.measure import apart, timed
from benchmarks.report import duration, missed, say
from polyseme.engine.kernels.threads import cores

Part = Literal[
    "defining",
    "word",
    "prefill",
    "words",
    "glossary",
    "term",
    "best",
    "atoms",
    "scale",
    "cluster",
    "http",
    "table",
    "features",
    "known",
    "reading",
    "scoring",
    "corpus",
    "indexing",
    "pdf",
    "terms",
    "embedding",
    "lstm",
    "training",
]
_NEEDS = {
    "prefill": ["small_gguf", "large_gguf"],
    "words": ["small_gguf"],
    "glossary": ["html", "large_gguf"],
    "term": ["html", "large_gguf"],
    "atoms": ["vectors"],
    "scale": ["vectors"],
    "reading": ["vectors", "gensim_python"],
    "known": ["release_python"],
    "table": ["corpus"],
    "corpus": ["corpus"],
    "indexing": ["corpus", "html", "release_python"],
    "pdf": ["pdfs"],
    "embedding": ["corpus", "gensim_python"],
}
_PACKAGES = (
    "polyseme numpy numba torch transformers spams-bin scipy sacrebleu distributed fastapi yake"
    " xllamacpp"
)


def describe_machine() -> None:
    processors, memory = (Path("/proc", name).read_text() for name in ("cpuinfo", "meminfo"))
    name = next(iter(re.findall(r"model name\s*: (.*)", processors)), platform.machine())
    flags = sorted(set(re.findall(r"\b(avx2|avx512_vnni|avx512_bf16|amx_bf16)\b", processors)))
    gigabytes = int(re.findall(r"MemTotal:\s*(\d+)", memory)[0]) * 1024 / 1e9
    say(
        f"{name} ({', '.join(flags)}), threads: {cores()}, {gigabytes:.0f} GB, "
        f"Linux {platform.release()}, load at the start {os.getloadavg()[0]:.1f}."
    )
    versions = (
        f"{name} {found.version}"
        for name in _PACKAGES.split()
        for found in metadata.distributions(name=name)
    )
    say(f"Python {platform.python_version()}, {', '.join(dict.fromkeys(versions))}.")


def run_part(name: str, run: Run) -> bool:
    """Print a part's tables, and say whether it finished."""
    say(f"## {name}")
    try:
        cost = timed(import_module(f"benchmarks.parts.{name}").main, run)
    except Exception:  # the other parts' figures are still wanted
        traceback.print_exc()
        say(f"**{name} failed**; standard error has the cause.")
        return False
    say(f"This part took {duration(cost.seconds)}.")
    return True


def main(*parts: Part, run: Annotated[Run | None, cyclopts.Parameter(name="*")] = None) -> None:
    """Time polyseme beside its peers, and print Markdown. It needs Linux, WordNet and `[bench]`.

    Parameters
    ----------
    parts
        The parts to run, in this order. By default all of them.
    """
    run, parts = run or Run(), parts or get_args(Part)
    for part in parts:
        for need in _NEEDS.get(part, ()):
            if not getattr(run, need):
                sys.exit(f"{part} needs --{need.replace('_', '-')}; pass that, or name other parts")
    say("# Benchmark" + run.size("", " (--quick: the figures mean nothing)"))
    describe_machine()
    with tempfile.TemporaryDirectory(prefix="polyseme-benchmark-") as scratch:
        os.environ["POLYSEME_RESULTS"] = scratch  # so that no process opens the user's results
        apart(warm_up)
        run = replace(run, scratch=Path(scratch))
        failed = [part for part in parts if not run_part(part, run)]
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")
    if missed and not run.quick:
        sys.exit(f"targets missed: {len(missed)}")


if __name__ == "__main__":
    cyclopts.App(default_command=main, default_parameter=cyclopts.Parameter(negative=()))()
