"""`polyseme serve`: defining for one client and for eight, its pages meanwhile, and a review."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from statistics import median, quantiles

import polyseme
from benchmarks.inputs import WARM, Run, cheap_entries
from benchmarks.measure import peak, require, server, timed
from benchmarks.parts.scoring import new_study
from benchmarks.report import at_least, at_most, comparisons, duration, memory, row, table

CLIENTS = 8
PAUSE = 0.1  # seconds between the pages of a reader, who shares the cores with the server
type Times = dict[str, list[float]]


def fetch(port: int, path: str, body: str | dict | None = None) -> bytes:
    """A GET or, with a body, a POST. Any answer but 200 is a failure."""
    is_json = isinstance(body, dict)
    data = None if body is None else (json.dumps(body) if is_json else body).encode()
    headers = {"content-type": "application/json" if is_json else "text/plain"}
    with closing(HTTPConnection("127.0.0.1", port, timeout=300)) as connection:
        connection.request("GET" if data is None else "POST", path, data, headers)
        response = connection.getresponse()
        answer = response.read()
    require(response.status == 200, f"{path} gave {response.status}: {answer[:300]!r}")
    return answer


@contextmanager
def workbench(run: Run, *flags: object) -> Iterator[tuple[int, int]]:
    """Yield the process id and the port of a server with an empty review."""
    given = "--port", 0, "--no-cache", "--store", run.path("review.sqlite"), *flags
    with server("polyseme", "serve", *given, ready=r"http://127\.0\.0\.1:(\d+)") as (pid, port):
        yield pid, int(port)


def define(port: int, words: Sequence[str], clients: int) -> float:
    """The seconds in which some clients, each with one request open, have the words defined."""
    with ThreadPoolExecutor(clients) as pool:
        cost = timed(lambda: list(pool.map(lambda w: fetch(port, f"/api/define/{w}"), words)))
    require([json.loads(line)["word"] for line in cost.result] == words, "other words came back")
    return cost.seconds


def browse(port: int, words: Iterator[str], more: Callable[[int], bool]) -> Times:
    """The times of the pages that need no network. No word is asked for twice."""
    times, space = defaultdict(list), polyseme.load(cache=False).space
    turns = 0
    while turns < 2 or more(turns):
        turns += 1
        for name, path in {
            "/word/WORD": f"/word/{next(words)}",
            "/api/word/WORD": f"/api/word/{next(words)}",
            "/atom/N": f"/atom/{space.code_atoms[space.row(next(words)), 0]}",
            "/api/complete": f"/api/complete?q={next(words)[:3]}",
        }.items():
            times[name].append(timed(fetch, port, path).seconds)
            time.sleep(PAUSE)
    return times


def high(seconds: list[float]) -> float:
    return quantiles(seconds, n=20, method="inclusive")[-1]


def spread(seconds: list[float]) -> str:
    return f"{duration(median(seconds))}, {duration(high(seconds))} (of {len(seconds)})"


def _defining(run: Run) -> None:
    words, others = run.draw(run.size(96, 2)), iter(run.draw(4000))
    with workbench(run) as (pid, port):
        define(port, [WARM], 1)
        browse(port, others, lambda _: False)  # templates and the list of spellings load once
        for word in words:  # as a browser does first, so that both runs find the senses ready
            fetch(port, f"/api/word/{word}")
        # The same words, and no other request, so that only the number of clients differs.
        one, many = define(port, words, 1), define(port, words, CLIENTS)
        comparisons()
        work = f"`/api/define`, {len(words)} words, words a second: {CLIENTS} clients; beside 1"
        row(work, *(f"{len(words) / time:.2f}" for time in (many, one)), *at_least(one / many, 1.5))
        idle = browse(port, others, lambda turns: turns < run.size(25, 2))
        with ThreadPoolExecutor(1) as pool:
            load = pool.submit(define, port, words, CLIENTS)
            busy = browse(port, others, lambda _: not load.done())
        row("the same while pages are read", f"{len(words) / load.result():.2f}", "", "", "")
        slowest = max(map(high, busy.values()))
        row("the slowest page's 95th percentile", "", "", *at_most(slowest, 0.1, duration))
        row("the server's peak memory", memory(peak(pid)), "", "", "")
    table("page: median, 95th percentile", "idle", f"while {CLIENTS} clients define")
    for name in idle:
        row(f"`{name}`", spread(idle[name]), spread(busy[name]))


def _review(run: Run, count: int) -> None:
    """On drafts that are loaded as those of `gaps` are, so that no network runs."""
    entries, turns = cheap_entries(run, run.draw(count)), run.size(20, 2)
    drafts = "\n".join(json.dumps(entry.to_dict()) for entry in entries)
    rows = max(count // 2, turns)
    with workbench(run, "--study", new_study(run, rows)[1]) as (pid, port):

        def measure(name: str, requests: list[tuple], size: int = count) -> list[bytes]:
            costs = [timed(fetch, port, *request) for request in requests]
            row(name, f"{size:,}", duration(median(c.seconds for c in costs)), memory(peak(pid)))
            return [cost.result for cost in costs]

        measure("load drafts", [("/api/review/words", drafts)])
        listed = json.loads(fetch(port, "/api/review"))["words"]
        ids = [word["id"] for word in listed if word["undecided"]][:turns]
        measure("`/review`", [("/review",)] * turns)
        measure("`/review/words/N`", [(f"/review/words/{id}",) for id in ids])
        items = [json.loads(fetch(port, f"/api/review/words/{id}"))["word"]["items"] for id in ids]
        decisions = [
            (f"/api/review/senses/{item['id']}", {"action": "accept", "revision": item["revision"]})
            for item, *_ in items
        ]
        measure("accept a sense", decisions)
        for format in ("jsonl", "xlsx"):
            path = f"/api/review/export?format={format}&scope=all"
            measure(f"export the review as {format}", [(path,)] * 3)
        sheet = json.loads(fetch(port, "/api/judge/person-1"))[:turns]
        labels = [
            (f"/api/judge/person-1/rows/{own['id']}", {"label": 4, "revision": own["revision"]})
            for own in sheet
        ]
        measure("label a row of a study", labels, rows)


def main(run: Run) -> None:
    _defining(run)
    table("request", "words", "median", "the server's peak memory so far")
    for count in run.size((20, 2000), (20,)):
        _review(run, count)
