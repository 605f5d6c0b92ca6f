"""A training run: the paper's schedule, with checkpoints that a killed run resumes from."""

import json
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from polyseme.atoms.space import Space
from polyseme.define.lstm.examples import Examples
from polyseme.define.lstm.files import write_network
from polyseme.define.lstm.matcher import temperature
from polyseme.define.lstm.settings import LstmSettings
from polyseme.define.lstm.traces import write_matching
from polyseme.define.lstm.trainer import Trainer, perplexity, usable
from polyseme.define.settings import TrainSettings
from polyseme.dictionary.splits import Splits
from polyseme.entries import Gloss
from polyseme.files.stored import reading
from polyseme.files.writing import whole_file, write_file
from polyseme.progress import log, progress

CURVES = "curves.json"
CHECKPOINT_SECONDS = 120
PATIENCE = 2
MIN_IMPROVEMENT = 0.005
"""The share by which an epoch must lower the best validation perplexity."""
MIN_LEARNING_RATE = 1e-6


@dataclass
class TrainingState:
    """The progress of a run, which is saved in its checkpoint."""

    step: int = 0
    """Within the epoch in progress."""
    loss: float = 0.0
    tokens: int = 0
    seconds: float = 0.0
    curves: list[dict[str, float]] = field(default_factory=list)
    """A row for each finished epoch."""

    @property
    def perplexities(self) -> list[float]:
        return [row["validation_perplexity"] for row in self.curves]


def learning_rate(settings: LstmSettings, epoch: int) -> float:
    return settings.learning_rate * settings.decay**epoch


def should_stop(settings: LstmSettings, perplexities: Sequence[float]) -> bool:
    """Whether to stop after the epochs that gave these validation perplexities."""
    if settings.epochs is not None:
        return len(perplexities) >= settings.epochs
    if not perplexities:
        return False
    best_before = min(perplexities[:-PATIENCE], default=math.inf)
    stalled = min(perplexities[-PATIENCE:]) > best_before * (1 - MIN_IMPROVEMENT)
    return stalled or learning_rate(settings, len(perplexities)) < MIN_LEARNING_RATE


def shuffle_definitions(glosses: Sequence[Gloss], seed: int) -> list[Gloss]:
    """The RANDOM baseline's dictionary, in which each headword has others' definitions."""
    order = np.random.default_rng(seed).permutation(len(glosses))
    return [replace(glosses[i], word=gloss.word) for gloss, i in zip(glosses, order, strict=True)]


def train_network(
    space: Space, splits: Splits, settings: TrainSettings, folder: Path, work: Path
) -> None:
    glosses = usable(splits.train, settings.lstm, "training")
    held_back = usable(splits.validation, settings.lstm, "validation")
    if settings.definer == "random":
        glosses = shuffle_definitions(glosses, settings.seed)
    with torch.random.fork_rng():
        torch.manual_seed(settings.seed)
        trainer = Trainer.start(space, glosses, settings.definer, settings.lstm)
        log.info(
            "training %s on %s definitions (%s left out for their length) on %s in %s",
            settings.definer,
            f"{len(glosses):,}",
            f"{len(splits.train) - len(glosses):,}",
            trainer.device.type,
            "bf16" if trainer.bf16 else "fp32",
        )
        run = Run(trainer, trainer.encode(held_back), settings, work)
        run.complete()
    trainer.network.load_state_dict(run.best)
    write_network(trainer.network, folder)
    run.write_curves(folder)
    if trainer.network.matcher is not None:
        write_matching(folder, glosses, run.matching)


class Run:
    def __init__(self, trainer: Trainer, validation: Examples, settings: TrainSettings, work: Path):
        self.trainer, self.validation = trainer, validation
        self.settings, self.work = settings, work
        self.position = TrainingState()
        self.best: dict[str, Tensor] = {}
        self.matching = torch.zeros((0, *trainer.examples.atoms.shape), dtype=torch.float16)
        """[epoch, example, slot]: MATCH's weights when training met the example."""
        self._checkpoint = work / "checkpoint.safetensors"
        if self._checkpoint.exists():
            self._resume()
        self._saved = self.position.seconds
        self._began = time.monotonic() - self.position.seconds

    def complete(self) -> None:
        while not should_stop(self.settings.lstm, self.position.perplexities):
            if self.best and self._out_of_time():
                log.info("stopped at --max-minutes %g", self.settings.max_minutes)
                return
            self._train_epoch(len(self.position.curves))
            self._end_epoch(len(self.position.curves))

    def _out_of_time(self) -> bool:
        limit = self.settings.max_minutes
        return limit is not None and self.position.seconds >= 60 * limit

    def _train_epoch(self, epoch: int) -> None:
        trainer, position, settings = self.trainer, self.position, self.settings
        trainer.optimizer.param_groups[0]["lr"] = learning_rate(settings.lstm, epoch)
        # Seeds come from the position, so that a resumed run repeats an unbroken one exactly.
        random = np.random.default_rng([settings.seed, epoch])
        divide = trainer.examples.buckets if settings.lstm.buckets else trainer.examples.batches
        batches = divide(settings.lstm.batch, random)
        seeds = random.integers(2**62, size=len(batches))
        if len(self.matching) == epoch:
            unseen = self.matching.new_full((1, *self.matching.shape[1:]), torch.nan)
            self.matching = torch.cat([self.matching, unseen])
        regularize = epoch > 0  # the samples of an untrained model say nothing of its faults
        with progress(f"epoch {epoch + 1}", len(batches)) as advance:
            advance(position.step)
            for chosen, seed in list(zip(batches, seeds, strict=True))[position.step :]:
                torch.manual_seed(seed)
                if regularize and position.step % trainer.refresh_steps == 0:
                    trainer.refresh()
                loss, weights = trainer.step(chosen, temperature(epoch), regularize=regularize)
                self.matching[epoch, chosen] = weights.to(self.matching)
                position.step += 1
                position.loss += loss
                position.tokens += int(trainer.examples.lengths[chosen].sum())
                position.seconds = time.monotonic() - self._began
                advance(1)
                if self._out_of_time():
                    return
                if position.seconds - self._saved >= CHECKPOINT_SECONDS:
                    self._save()

    def _end_epoch(self, epoch: int) -> None:
        network, position = self.trainer.average, self.position
        with self.trainer.autocast():
            measured = perplexity(network, self.validation)
        if measured <= min(position.perplexities, default=math.inf):
            self.best = {name: tensor.clone() for name, tensor in network.state_dict().items()}
        trained = float(np.exp(position.loss / position.tokens))
        seconds = time.monotonic() - self._began
        row = {
            "epoch": epoch + 1,
            "steps": position.step,
            "learning_rate": learning_rate(self.settings.lstm, epoch),
            "training_perplexity": trained,
            "validation_perplexity": measured,
            "minutes": seconds / 60,
        }
        log.info(
            "epoch %d: perplexity %.1f in training, %.1f in validation (%.1f min)",
            *(epoch + 1, trained, measured, seconds / 60),
        )
        self.position = TrainingState(seconds=seconds, curves=[*position.curves, row])
        self._save()
        self.write_curves(self.work)

    def write_curves(self, folder: Path) -> None:
        write_file(folder / CURVES, json.dumps(self.position.curves, indent=2) + "\n")

    def _save(self) -> None:
        trainer = self.trainer
        groups: dict[str, Mapping[str, Tensor]] = {
            "network": trainer.network.state_dict(),
            "average": trainer.average.state_dict(),
            "best": self.best,
            "regularizer": trainer.regularizer.state_dict() if trainer.regularizer else {},
            "run": {"matching": self.matching},
        }
        for index, moments in trainer.optimizer.state_dict()["state"].items():
            groups[str(index)] = moments
        tensors = {f"{g}/{name}": t.clone() for g in groups for name, t in groups[g].items()}
        with whole_file(self._checkpoint) as partial:
            save_file(tensors, partial, {"position": json.dumps(asdict(self.position))})
        self._saved = self.position.seconds

    def _resume(self) -> None:
        trainer = self.trainer
        with reading(self._checkpoint, "remove it to start again"):
            with safe_open(self._checkpoint, "pt") as file:
                self.position = TrainingState(**json.loads(file.metadata()["position"]))
            groups: dict[str, dict[str, Tensor]] = {}
            for key, tensor in load_file(self._checkpoint).items():
                group, name = key.split("/")
                groups.setdefault(group, {})[name] = tensor.clone()  # the file will be replaced
            trainer.network.load_state_dict(groups["network"])
            trainer.average.load_state_dict(groups["average"])
            if trainer.regularizer:
                trainer.regularizer.load_state_dict(groups["regularizer"])
            moments = {int(index): groups[index] for index in groups if index.isdigit()}
            trainer.optimizer.load_state_dict(trainer.optimizer.state_dict() | {"state": moments})
            self.best, self.matching = groups.get("best", {}), groups["run"]["matching"]
        log.info("resuming in epoch %d, step %d", len(self.position.curves) + 1, self.position.step)
