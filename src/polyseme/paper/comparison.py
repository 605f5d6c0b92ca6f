"""The paper's comparison: train each system, define the test words, and tabulate the scores."""

import hashlib
import json
import random
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from polyseme.define import BACKENDS
from polyseme.define.lm import unseen_words
from polyseme.define.lstm.run import CURVES
from polyseme.define.lstm.settings import LstmSettings
from polyseme.dictionary.splits import Splits, split, with_vectors
from polyseme.entries import Entry, Gloss
from polyseme.errors import InputError
from polyseme.evaluate.outputs import read_outputs
from polyseme.export import write_entries
from polyseme.files.stored import reading
from polyseme.files.writing import whole_file, write_file
from polyseme.model import Model, load
from polyseme.paper.measure import Measures, outputs, score_outputs, with_network
from polyseme.paper.systems import SYSTEMS, System
from polyseme.paper.table import Result, markdown
from polyseme.progress import log
from polyseme.store import storage
from polyseme.training import train_model


def comparison_splits(model: Model, glosses: Sequence[Gloss], test_words: Iterable[str]) -> Splits:
    """Only headwords spelled exactly as in the vectors: `Bush` is not what `bush` holds."""
    splits = with_vectors(split(glosses, test_words), model.space.rows.__contains__)
    if not splits.test:
        raise InputError("no test word has both a vector and a definition; pass other words")
    return splits


@dataclass(frozen=True)
class Comparison:
    """A comparison, and the folder that keeps its models and results from one call to the next."""

    model: Model
    """The vectors and atoms of every system."""
    splits: Splits
    work: Path
    lstm: LstmSettings = field(default_factory=LstmSettings)

    def __post_init__(self) -> None:
        test = _digest(repr([(gloss.word, gloss.text) for gloss in self.splits.test]).encode())
        recipe = [self.model.space.fingerprint, asdict(self.lstm), self.splits.digest(), test]
        mark, described = self.work / "comparison.json", json.dumps(recipe, sort_keys=True)
        self.work.mkdir(parents=True, exist_ok=True)
        if any(self.work.iterdir()) and not (mark.is_file() and mark.read_text() == described):
            raise InputError(
                f"{self.work} holds something other than a comparison with these vectors, "
                "definitions and settings; repeat them, or choose another folder"
            )
        write_file(mark, described)

    @property
    def words(self) -> list[str]:
        return sorted({gloss.word for gloss in self.splits.test})

    def run(self, system: System, seed: int = 0) -> None:
        """Train and measure a system, unless that is done. A killed training resumes."""
        if self._result(system, seed):
            return
        folder = self.work / f"{system.trained}-{seed}"
        if not (folder / storage.MANIFEST).exists():
            log.info("%s, seed %d", system.label, seed)
            train_model(self.model, folder, system.settings(self.lstm, seed), self.splits)
        model = load(folder, unfiltered=True)  # the paper defines every atom
        entries = outputs(system, model, self.words, seed)
        measures, curves = score_outputs(entries, self.splits.test), []
        if system.is_lstm and not system.equalised:
            measures = with_network(measures, model, self.splits.test, seed)
            curves = json.loads((model.pipeline.backend.folder / CURVES).read_bytes())
        self._keep(system, seed, entries, Result(system.label, seed, measures, curves))

    def run_lm(self, model: Model, cap: int | None = None) -> None:
        """Measure a trained `lm`, on the test words that it never saw, or `cap` of them."""
        if BACKENDS[model.manifest.definer].kind != "lm":
            raise InputError(f"the lm row needs an lm model, not {model.manifest.definer}")
        system, unseen = SYSTEMS["lm"], unseen_words(model.pipeline.backend.folder)
        shuffled = random.Random(0).sample(self.words, len(self.words))
        words = sorted([word for word in shuffled if word.lower() in unseen][:cap])
        if not words:
            log.warning(
                "There is no lm row: its adapter may have trained on every test word. Test on "
                "polyseme's held-out words, or train one with --lm.fresh and --exclude"
            )
            self._path(system, 0, ".json").unlink(missing_ok=True)
            return
        files = sorted(path for path in model.pipeline.backend.folder.rglob("*") if path.is_file())
        source = _digest(
            repr((model.space.fingerprint, words)).encode(), *map(Path.read_bytes, files)
        )
        if (done := self._result(system, 0)) and done.source == source:
            return
        entries = outputs(system, model, words, 0)
        measures = score_outputs(entries, self.splits.test)
        self._keep(system, 0, entries, Result(system.label, 0, measures, source=source))

    def report(self, out: Path, shown: Iterable[str] = ()) -> str:
        """Write the table of all that has been measured, and the outputs for `shown` words."""
        results, wanted = [], set(shown)
        out.mkdir(parents=True, exist_ok=True)
        for system in SYSTEMS.values():
            seed = 0
            while result := self._result(system, seed):
                results.append(result)
                seed += 1
            if seed and (entries := [e for e in self._entries(system) if e.word in wanted]):
                (out / "outputs").mkdir(exist_ok=True)
                _write_entries(out / "outputs" / f"{system.name}.jsonl", entries)
        results += self._beside_lm()
        table = markdown(self.splits, results)
        write_file(out / "table.md", table)
        _write_json(out / "results.json", [asdict(result) for result in results])
        return table

    def _beside_lm(self) -> list[Result]:
        """GS on the words that `lm` was given, since scores differ from word to word."""
        lm, gs = SYSTEMS["lm"], SYSTEMS["gs"]
        capped, whole = self._result(lm, 0), self._result(gs, 0)
        if not capped or not whole or capped.measures.words == whole.measures.words:
            return []
        words = {entry.word for entry in self._entries(lm)}
        entries = [entry for entry in self._entries(gs) if entry.word in words]
        return [Result("GS on lm's words", 0, score_outputs(entries, self.splits.test))]

    def _path(self, system: System, seed: int, suffix: str) -> Path:
        return self.work / f"{system.name}-{seed}{suffix}"

    def _entries(self, system: System) -> list[Entry]:
        return read_outputs(self._path(system, 0, ".jsonl"))

    def _result(self, system: System, seed: int) -> Result | None:
        if not (path := self._path(system, seed, ".json")).exists():
            return None
        with reading(path, "remove it to measure the system again"):
            saved = json.loads(path.read_bytes())
            return Result(**saved | {"measures": Measures(**saved["measures"])})

    def _keep(self, system: System, seed: int, entries: Sequence[Entry], result: Result) -> None:
        _write_entries(self._path(system, seed, ".jsonl"), entries)
        _write_json(self._path(system, seed, ".json"), asdict(result))  # last: it marks the end


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def _write_entries(path: Path, entries: Iterable[Entry]) -> None:
    with whole_file(path) as partial, partial.open("wb") as file:
        write_entries(entries, file, "jsonl")


def _write_json(path: Path, content: Any) -> None:
    write_file(path, json.dumps(content, indent=1) + "\n")
