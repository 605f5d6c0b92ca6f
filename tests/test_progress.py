import logging

from polyseme import progress


def test_a_log_gets_an_occasional_line_with_the_time_left(monkeypatch, caplog):
    clock = [0]
    monkeypatch.setattr(progress, "monotonic", lambda: clock[0])
    caplog.set_level(logging.INFO, "polyseme")
    with progress.progress("Defining", 2000, done=1000) as advance:
        for second in range(1, 101):
            clock[0] = second
            advance(2 if second <= 30 else 1)
    assert caplog.messages == [
        "Defining: 1,060 of 2,000 (53%), about 0:07:50 left",
        "Defining: 1,120 of 2,000 (56%), about 0:14:40 left",
    ]
