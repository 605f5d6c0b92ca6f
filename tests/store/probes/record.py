"""Probes: what each family of definer, and retrieval from a corpus, give for a few fixed inputs.

The recorded results ship in polyseme/store/probes/, and their hash is part of the key of the result
cache and of a job. So stored work outlives a change to the code, unless it changes a result.

    python tests/store/probes/record.py [FAMILY ...]     records those whose results have changed

A new `Backend.kind` needs a function in `PROBES`. A fix that shows in no probe needs a new input.
"""

import json
import math
import runpy
import sys
import tempfile
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

import polyseme
from polyseme.engine import cache
from polyseme.entries import Usage
from polyseme.store import hashes

HERE = Path(__file__).parent
MODELS = HERE.parents[1] / "fixtures/models/format-1"
STAND_INS = runpy.run_path(str(HERE / "stand_ins.py"))
MANUAL = """\
# Pumps

A pump is a machine that moves water through pipes. The pump stands in the cellar.
Two pumps feed the storage tank. Never run a pump while it is dry.

## Valves

Open the relief valve before you start the pump. The relief valve protects the storage tank.
A relief valve is a valve that opens when the pressure is too high. Test all relief valves yearly.

## Control

The variable frequency drive (VFD) sets the speed of the pump. A VFD saves power at night.
Call `pump_reset` after a fault in the storage tank.
"""


def probe_words(**choice):
    pipeline = polyseme.load(cache=False, **choice).pipeline
    usages = (Usage("A pump moves water."), Usage("Never run a pump while it is dry."))
    queries = [
        pipeline.query("mole"),
        pipeline.query("pumps"),
        pipeline.query("python", hide_word=True),
        pipeline.query("mole", context="The mole dug a tunnel under the lawn."),
        replace(pipeline.query("pump"), field="plumbing", usages=usages),
    ]
    with (
        patch("polyseme.engine.loading.load_generator", lambda *_: STAND_INS["generator"]()),
        patch("polyseme.engine.encoder.load_encoder", STAND_INS["Encoder"]),
        patch("polyseme.define.best.load_large", STAND_INS["generator"]),
        patch("polyseme.engine.chat_server.ChatServer.lines", STAND_INS["ChatModel"]().lines),
        patch("polyseme.engine.chat_server.ChatServer.agree", STAND_INS["ChatModel"]().agree),
    ):
        return {"conversion": cache.RECIPE, "words": defined(pipeline, queries)}


def probe_stored(*names):
    pipelines = {name: polyseme.load(MODELS / name, cache=False).pipeline for name in names}
    return {
        name: defined(pipeline, [pipeline.query("bat"), pipeline.query("owl", hide_word=True)])
        for name, pipeline in pipelines.items()
    }


def probe_corpus():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pumps.md").write_text(MANUAL, "utf-8")
        model = polyseme.build(corpus=folder, field="plumbing")
    terms = ["pump", "relief valves", "VFD", "pump_reset", "flange"]
    with patch("polyseme.corpus.reranking._embedder", lambda: STAND_INS["Encoder"]().embed):
        return {
            term: {
                "query": model.pipeline.find_query(term),
                "passages": [
                    (passage.text, passage.line, passage.score, passage.defines)
                    for passage in model.corpus.passages(term, 3)
                ],
            }
            for term in terms
        }


def probe_passages():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pumps.md").write_text(MANUAL, "utf-8")
        pipeline = polyseme.build(corpus=folder, field="plumbing").pipeline
    with (
        patch.object(type(pipeline.backend), "chat_model", STAND_INS["ChatModel"]),
        patch("polyseme.corpus.reranking._embedder", lambda: STAND_INS["Encoder"]().embed),
        patch("polyseme.engine.encoder.load_encoder", STAND_INS["Encoder"]),
    ):
        queries = [pipeline.query(term) for term in ("pump", "VFD", "storage tank")]
        return {"conversion": cache.RECIPE, "terms": defined(pipeline, queries)}


PROBES = {
    "lm": probe_words,
    "best": lambda: probe_words(best=True),
    "listing": lambda: probe_words(llm="http://127.0.0.1", llm_model="none"),
    "lstm": lambda: probe_stored("gs", "w2def"),
    "nearest": lambda: probe_stored("ne"),
    "passages": probe_passages,
    "corpus": probe_corpus,
}


def defined(pipeline, queries):
    """For each query: its entry, and a summary of the candidates that selection did not show."""
    proposed = pipeline.definer.propose(queries)
    with patch.object(type(pipeline.definer), "propose", lambda *_: proposed):
        entries, complete = pipeline.entries(queries), pipeline.entries(queries, keep_all=True)
    return [
        {
            "entry": entry,
            "all": hashes.digest([definition.text for definition in whole.definitions])[:12],
            "candidates": hashes.digest([(c.pos, c.text) for c in candidates])[:12],
            "signals": {
                name: sum(candidate.signals.get(name, 0) for candidate in candidates)
                for name in sorted({name for c in candidates for name in c.signals})
            },
        }
        for entry, whole, candidates in zip(entries, complete, proposed, strict=True)
    ]


def plain(value):
    """A result as JSON holds it."""
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, np.ndarray):
        return plain(value.ravel()[:3].tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return round(float(value), 4) if isinstance(value, float | np.floating) else value


def differences(old, new, place=""):
    """Where two results differ by more than rounding."""
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        return [d for name in old for d in differences(old[name], new[name], f"{place}/{name}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return differences(dict(enumerate(old)), dict(enumerate(new)), place)
    if isinstance(old, float) and isinstance(new, float):
        same = math.isclose(old, new, rel_tol=1e-4, abs_tol=1.5e-3)  # confidences have 3 decimals
    else:
        same = old == new
    return [] if same else [f"{place}: {old!r:.60} became {new!r:.60}"]


def recorded(family):
    path = hashes.probe_file(family)
    return json.loads(path.read_bytes()) if path.exists() else None


def dumps(value, depth=3):
    """JSON with a line for each part down to some depth, so that a change is easy to read."""
    if not depth or not value or not isinstance(value, dict | list):
        return json.dumps(value)
    if isinstance(value, list):
        return "[\n" + ",\n".join(dumps(item, depth - 1) for item in value) + "\n]"
    members = (f"{json.dumps(name)}: {dumps(item, depth - 1)}" for name, item in value.items())
    return "{\n" + ",\n".join(members) + "\n}"


if __name__ == "__main__":
    for family in sys.argv[1:] or PROBES:
        results = plain(PROBES[family]())
        try:
            changed = differences(recorded(family), results)
        except ValueError:  # a merge conflict
            changed = True
        if changed:
            hashes.probe_file(family).write_text(dumps(results) + "\n", "ascii", newline="\n")
        print(family, "recorded" if changed else "unchanged")
