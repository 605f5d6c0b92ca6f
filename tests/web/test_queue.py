"""Batching and the bounded queue, over real connections to a server in this process."""

import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from types import SimpleNamespace

import pytest

from polyseme.entries import Definition, Entry
from polyseme.web import batcher, server
from polyseme.web.batcher import Batcher
from polyseme.web.guard import Access


@pytest.fixture
def live(open_bench, scripted, until):
    """A server whose definer is held up on its first word, `owl`."""
    bench, connections = open_bench(scripted), []

    def send(address):
        connections.append(HTTPConnection(*listener.getsockname(), timeout=60))
        connections[-1].request("GET", address)
        return connections[-1]

    with server.listen("127.0.0.1", 0) as listener:
        running = server.Server(bench, Access())
        thread = threading.Thread(target=running.run, args=([listener],))
        thread.start()
        scripted.definer.free.clear()
        first = send("/api/define/owl")
        until(lambda: scripted.definer.batches)
        yield SimpleNamespace(
            send=send, bench=bench, first=first, server=running, **vars(scripted.definer)
        )
        scripted.definer.free.set()
        running.should_exit = True
        thread.join()
    for connection in connections:
        connection.close()


def test_waiting_requests_share_batches_and_get_their_own_answers(live, topics, until):
    asked = {word: live.send(f"/api/define/{word}") for word in topics["food"]}
    until(lambda: live.bench.batcher.waiting == 12)
    for address in ("/word/bat", "/api/word/bat", "/atom/1", "/review"):
        assert live.send(address).getresponse().status == 200
    live.free.set()
    for word, connection in asked.items():
        assert connection.getresponse().read().startswith(b'{"word": "%s"' % word.encode())
    assert list(map(len, live.batches)) == [1, 8, 4]


def test_the_queue_is_bounded_and_a_client_that_leaves_frees_its_place(live, until, monkeypatch):
    monkeypatch.setattr(batcher, "MAX_QUEUE", 2)
    leaving, staying = live.send("/api/define/fox"), live.send("/api/define/drum")
    until(lambda: live.bench.batcher.waiting == 2)
    refusal = live.send("/api/define/soup").getresponse()
    assert (refusal.status, refusal.headers["retry-after"]) == (503, "5")
    leaving.close()
    until(lambda: live.bench.batcher.waiting == 1)
    live.free.set()
    assert staying.getresponse().status == 200
    assert live.batches == [["owl"], ["drum"]]


def test_a_cached_word_does_not_queue(live, scripted):
    scripted.pipeline.cache.enabled = True
    entry = Entry("bat", (Definition("noun", "kept earlier", 0.5),))
    scripted.pipeline.cache.put([scripted.pipeline.query("bat")], False, [entry])
    for address in ("/api/define/bat", "/word/bat"):
        assert b"kept earlier" in live.send(address).getresponse().read()
    assert live.batches == [["owl"]]


def test_requests_go_before_drafting(live, until):
    live.bench.store.add_words(["soup"])
    live.bench.draft_from(1)
    live.send("/api/define/drum")
    until(lambda: live.bench.batcher.waiting)
    live.free.set()
    until(lambda: len(live.batches) == 3)
    assert live.batches == [["owl"], ["drum"], ["soup"]]


def test_stopping_refuses_the_queue_and_finishes_the_batch(live, until):
    queued = live.send("/api/define/fox")
    until(lambda: live.bench.batcher.waiting)
    live.server.should_exit = True
    assert queued.getresponse().status == 503
    live.free.set()
    assert live.first.getresponse().status == 200


def test_clients_in_a_loop_stay_in_one_batch(monkeypatch):
    """Without the gathering, they would part into a batch of one and a batch of seven."""
    monkeypatch.setattr(batcher, "LINGER_SECONDS", 30)
    monkeypatch.setattr(batcher, "MAX_GATHER_SECONDS", 30)
    queue, sizes = Batcher(), []

    def work(queries):
        sizes.append(len(queries))
        return queries

    def client(number):
        with queue.arriving():
            all_here.wait(30)
            first = queue.submit(work, number)
        return [first.result(), *(queue.submit(work, number).result() for _ in range(2))]

    all_here = threading.Barrier(8)
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(client, range(8))
        assert list(answers) == [[n] * 3 for n in range(8)]
    queue.close()
    assert sizes == [8, 8, 8]


def test_a_lone_client_waits_for_nobody(monkeypatch):
    monkeypatch.setattr(batcher, "LINGER_SECONDS", 300)
    monkeypatch.setattr(batcher, "MAX_GATHER_SECONDS", 300)
    queue = Batcher()
    assert [queue.submit(list, n).result(30) for n in range(2)] == [0, 1]
    queue.close()


def test_one_querys_fault_spares_its_batch(monkeypatch):
    monkeypatch.setattr(batcher, "BATCH", 2)
    queue = Batcher()

    def work(queries):
        return [1 / query for query in queries]

    with queue.arriving():
        bad, good = queue.submit(work, 0), queue.submit(work, 2)
    assert (type(bad.exception()), good.result()) == (ZeroDivisionError, 0.5)
    queue.close()
