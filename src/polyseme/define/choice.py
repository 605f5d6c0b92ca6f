"""Which definer writes: a model's own, or the one that the user asks for."""

from dataclasses import dataclass
from pathlib import Path

from polyseme.define import backend_for
from polyseme.define.backend import Backend
from polyseme.define.passages import LARGE, PassageBackend
from polyseme.errors import InputError
from polyseme.files.stored import DEFINER, ENGLISH


@dataclass(frozen=True, kw_only=True)
class DefinerChoice:
    fast: bool = False
    """Write with the small model, which is the default for words."""
    best: bool = False
    """Write with the large model, which is the default for documents and needs them."""
    llm: str | None = None
    """Send the documents' passages to this OpenAI-compatible chat server, and write with its model.
    Any key comes from POLYSEME_LLM_KEY."""
    llm_model: str | None = None
    """The server's model, if it has several."""

    def __post_init__(self) -> None:
        if self.fast + self.best + (self.llm is not None) > 1:
            raise InputError("give only one of --fast, --best and --llm")
        if self.llm_model is not None and self.llm is None:
            raise InputError("--llm-model names a server's model; pass --llm URL too")

    def backend(self, name: str, own: Path | None, has_corpus: bool) -> Backend:
        """For a model whose definer has this name, and was trained if it has its `own` folder."""
        if self.fast:
            return backend_for("lm", own if own and name == "lm" else ENGLISH / DEFINER)
        if not self.best and self.llm is None:
            if own:
                return backend_for(name, own)
            if not has_corpus:
                return backend_for(name, ENGLISH / DEFINER)
        if not has_corpus:
            raise InputError(
                f"{'--best' if self.best else '--llm'} reads passages, and this model has no "
                "documents; make one with: polyseme build --corpus PATH"
            )
        folder = own if own and name == "passages" else LARGE
        if self.llm is None:
            return PassageBackend("passages", folder)
        from polyseme.engine.chat_server import ChatServer

        return PassageBackend("passages", folder, ChatServer(self.llm, self.llm_model))
