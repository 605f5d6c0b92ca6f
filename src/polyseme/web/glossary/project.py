"""A glossary's life: documents come and go, each change is built, and the result is opened."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from polyseme.define.choice import DefinerChoice
from polyseme.errors import PolysemeError
from polyseme.model import load
from polyseme.progress import log
from polyseme.review.errors import ConflictError, MissingError
from polyseme.web.glossary.build import Build, Outcome
from polyseme.web.glossary.folder import Folder, top_of
from polyseme.web.glossary.upload import Offer, Upload
from polyseme.web.workbench import Workbench


class Project:
    """While it is open, its workbench stands in for the `usual` one."""

    def __init__(
        self, path: Path, usual: Workbench, choice: DefinerChoice, cache: bool = True
    ) -> None:
        choice.backend("lm", None, has_corpus=True)  # to refuse a bad --llm before any build
        self.folder, self.choice = Folder(path), choice
        self.bench = self._usual = usual
        self._on_switch: Callable[[Workbench], None] = lambda _: None
        self.build: Build | None = None
        self._cache, self._lock = cache, threading.RLock()
        self._upload: Upload | None = None

    @property
    def is_open(self) -> bool:
        return self.bench is not self._usual

    def follow(self, on_switch: Callable[[Workbench], None]) -> None:
        """Have a function called with the workbench in use, now and whenever that changes."""
        with self._lock:
            self._on_switch = on_switch
            on_switch(self.bench)

    def resume(self) -> None:
        """Carry on from where the last run ended, however it did."""
        state = self.folder.state
        try:
            if state.open and state.model:
                self._switch(self._load(state.model))
            if state.stale and not state.problem:
                self.rebuild()
        except PolysemeError as error:
            log.warning("Cannot carry on with the glossary: %s", error)
            self.folder.note(str(error))

    def begin_upload(self, offers: Sequence[Offer]) -> Upload:
        with self._lock, self.folder.changing():
            self._upload = upload = Upload(self.folder, offers)
            return upload

    def upload(self, id: str) -> Upload:
        if (upload := self._upload) is None or upload.id != id:
            raise MissingError("this upload is over, or another has begun; drop the files again")
        return upload

    def finish_upload(self, id: str) -> None:
        with self._lock:
            upload = self.upload(id)
            upload.check_complete()
            self._upload = None
            with self._rebuilding():
                upload.commit()

    def remove(self, name: str) -> None:
        """Remove a file or a folder that was dropped."""
        with self._lock:
            if name not in self.folder.contents():
                raise MissingError(f"{name!r} is not among the documents; reload the page")
            with self._rebuilding():
                self.folder.discard(name)
                others = (each for each in self.folder.state.not_taken if top_of(each.name) != name)
                self.folder.update(not_taken=tuple(others))

    def rebuild(self) -> None:
        with self._rebuilding():
            pass

    def set_open(self, wanted: bool) -> None:
        with self._lock:
            if not self.folder.state.model:
                raise ConflictError("the glossary has not been built; drop some documents first")
            with self.folder.changing():
                if wanted != self.is_open:
                    self._switch(self._load(self.folder.state.model) if wanted else self._usual)
                self.folder.update(open=wanted)

    def close(self) -> Workbench:
        """Stop any build, which the next `resume` begins again. Returns the workbench in use."""
        with self._lock:
            self._stop_build()
            self.folder.release()
            return self.bench

    @contextmanager
    def _rebuilding(self) -> Iterator[None]:
        """Change the documents in this. That a build is due is on the disk before they change."""
        folder = self.folder
        with self._lock, folder.changing():
            folder.update(stale=True, open=True, problem=None)
            self._stop_build()
            yield
            self.build = Build(folder.documents, folder.model(folder.state.model + 1), self._built)

    def _stop_build(self) -> None:
        build, self.build = self.build, None
        if build:
            build.stop()

    def _built(self, build: Build, outcome: Outcome) -> None:
        with self._lock:
            if build is not self.build:
                return
            try:
                with self.folder.changing():
                    self._record(outcome)
            except PolysemeError as error:
                log.error("Cannot open the glossary: %s", error)
                self.folder.note(str(error))
            finally:
                self.build = None

    def _record(self, outcome: Outcome) -> None:
        folder, report = self.folder, outcome.report
        found = {"read": report.read, "not_read": tuple(report.omissions)}
        if outcome.problem:
            folder.update(problem=outcome.problem, **found)
            return
        folder.update(model=folder.state.model + 1, stale=False, **found)
        if folder.state.open:
            bench = self._load(folder.state.model)
            if self.is_open and self.bench.drafter.everything:  # "Draft them all" goes on
                bench.drafter.everything = True
                bench.batcher.wake()
            self._switch(bench)
        folder.discard_other_models()

    def _load(self, number: int) -> Workbench:
        model = load(self.folder.model(number), cache=self._cache, **asdict(self.choice))
        return Workbench(model, self.folder.review, self._usual.study)

    def _switch(self, bench: Workbench) -> None:
        old, self.bench = self.bench, bench
        self._on_switch(bench)
        if old is not self._usual:
            old.batcher.close()
