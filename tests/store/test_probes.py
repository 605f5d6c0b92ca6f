"""Results must not change while the keys of the result cache and of jobs stay the same."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from polyseme.define import BACKENDS
from polyseme.store import hashes

RECORD = SimpleNamespace(**runpy.run_path(str(Path(__file__).parent / "probes/record.py")))


def changes(family):
    return RECORD.differences(RECORD.recorded(family), RECORD.plain(RECORD.PROBES[family]()))


@pytest.mark.parametrize("family", RECORD.PROBES)
def test_the_results_are_those_that_the_key_was_made_from(family):
    assert not changes(family), (
        f"if that is intended, run: python tests/store/probes/record.py {family}"
    )


def test_every_family_has_a_probe():
    assert {backend.kind for backend in BACKENDS.values()} <= RECORD.PROBES.keys()
    assert hashes.RESULTS.keys() == RECORD.PROBES.keys()


@pytest.mark.parametrize(
    ("name", "value"),
    [("define.lm.prompts.SEPARATOR", ";"), ("define.lm.definer.MIN_POS_PROBABILITY", 0.3)],
)
def test_a_changed_prompt_or_threshold_shows(monkeypatch, name, value):
    monkeypatch.setattr(f"polyseme.{name}", value)
    assert changes("lm")


def test_rounding_is_no_change():
    assert not RECORD.differences({"a": [0.512]}, {"a": [0.513]})
    assert RECORD.differences({"a": [0.512]}, {"a": [0.52]}) == ["/a/0: 0.512 became 0.52"]
