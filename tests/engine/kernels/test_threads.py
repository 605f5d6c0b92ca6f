import threading
import time

import pytest

from polyseme.engine.kernels.threads import cores, shares, spread


def test_shares_keep_the_order():
    assert shares("abcdefg", 3) == ["ab", "cd", "efg"]
    assert shares("ab", 5) == ["a", "b"]
    assert shares("", 2) == []


def test_the_cores_of_finished_items_go_to_the_others(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    both = threading.Barrier(2)

    def work(last):
        at_first = cores()
        both.wait(30)
        for _ in range(3000):
            if last and cores() == at_first:
                time.sleep(0.01)
        return at_first, cores()

    assert spread(work, [False, True]) == [(2, 2), (2, 4)]


def test_an_error_reaches_the_caller_and_stops_the_other_work(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    both, finished = threading.Barrier(2), []

    def work(number):
        both.wait(30)
        for _ in range(3000 // number):
            spread(time.sleep, [0.01])
        finished.append(number)

    with pytest.raises(ZeroDivisionError):
        spread(work, [1, 0])
    assert not finished
