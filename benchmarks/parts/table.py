"""The workbench's table of terms, while the terms that were kept are being drafted."""

import json
import time
from collections import defaultdict

import polyseme
from benchmarks.inputs import Run
from benchmarks.measure import apart, require, timed
from benchmarks.parts.http import PAUSE, Times, fetch, high, spread, workbench
from benchmarks.report import at_most, comparisons, duration, row, table

TERMS = 5000
_PATIENCE = 600  # seconds for the first drafts, which load the model


def _build(run: Run) -> str:
    folder = run.path("model")
    polyseme.build(corpus=run.tenth_of_corpus() if run.quick else run.corpus).save(folder)
    return str(folder)


def _get(port: int, path: str, body: dict | None = None) -> dict:
    return json.loads(fetch(port, path, body))


def _waiting(port: int) -> int:
    review = _get(port, "/api/review")
    require(review["trouble"] is None, f"drafting has stopped: {review['trouble']}")
    return review["progress"]["waiting"]


def _keep(port: int, count: int) -> list[str]:
    """Keep the best terms, have them all drafted, and wait until that is under way."""
    kept = _get(port, "/api/review/terms", {"limit": count})["words"]
    require(kept == count, f"the corpus has only {kept:,} terms; pass a larger one")
    last = _get(port, f"/api/terms?offset={count - 50}")["rows"]
    fetch(port, "/api/review/drafting", {"everything": True})
    deadline = time.monotonic() + _PATIENCE
    while _waiting(port) == count:
        require(time.monotonic() < deadline, "nothing was drafted")
        time.sleep(1)
    return [found["term"] for found in last]


def measure(port: int, count: int, turns: int) -> Times:
    """No page is asked for twice."""
    terms, times = _keep(port, count), defaultdict(list)
    fetch(port, f"/terms?offset={count}")  # the templates load once
    for turn, (one, other) in enumerate(zip(terms[:turns], terms[-turns:], strict=True)):
        offset, marks, merged = 50 * turn, "/api/terms/marks", f"{one} or {other}"
        for name, request in {
            "a page": (f"/terms?offset={offset}",),
            "a page, sorted by term": (f"/terms?sort=term&offset={offset}",),
            "a page, filtered": (f"/terms?mark=kept&least=2&q={chr(ord('a') + turn)}",),
            "drop 50 terms": (marks, {"terms": terms, "mark": "dropped"}),
            "keep 50 terms": (marks, {"terms": terms, "mark": "kept"}),
            "merge two": ("/api/terms/merge", {"terms": [one, other], "headword": merged}),
            "separate them": ("/api/terms/separate", {"term": merged}),
        }.items():
            times[name].append(timed(fetch, port, *request).seconds)
            time.sleep(PAUSE)
    require(_waiting(port) > 0, "the drafting was over too soon")
    return times


def main(run: Run) -> None:
    count, flags = run.size(TERMS, 100), run.size((), ("--fast",))
    with workbench(run, "--model", apart(_build, run), *flags) as (_, port):
        times = measure(port, count, run.size(20, 2))
        size = _get(port, "/api/terms")["matching"]
    table(f"request, with {count:,} of {size:,} terms kept", "median, 95th percentile")
    for name, seconds in times.items():
        row(name, spread(seconds))
    comparisons()
    slowest = max(map(high, times.values()))
    row("the slowest request's 95th percentile", "", "", *at_most(slowest, 0.1, duration))
