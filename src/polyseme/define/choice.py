"""Which definer writes: a model's own, or the one that the user asks for."""

from dataclasses import dataclass
from pathlib import Path

from polyseme.define import backend_for
from polyseme.define.backend import Backend
from polyseme.define.best import BestBackend
from polyseme.define.large import LARGE
from polyseme.define.passages import PassageBackend
from polyseme.errors import InputError
from polyseme.files.stored import DEFINER, ENGLISH


@dataclass(frozen=True, kw_only=True)
class DefinerChoice:
    fast: bool = False
    """Write with the small model, which is the default for words."""
    best: bool = False
    """Write with the large model, which is the default for documents, and finds more senses
    of a word. It is a 6.2 GB download."""
    llm: str | None = None
    """Send the words and their evidence, such as passages, to this OpenAI-compatible chat server,
    and write with its model. Any key comes from POLYSEME_LLM_KEY."""
    llm_model: str | None = None
    """The server's model, if it has several."""

    def __post_init__(self) -> None:
        if self.fast + self.best + (self.llm is not None) > 1:
            raise InputError("give only one of --fast, --best and --llm")
        if self.llm_model is not None and self.llm is None:
            raise InputError("--llm-model names a server's model; pass --llm URL too")

    def backend(self, name: str, own: Path | None, has_corpus: bool) -> Backend:
        """For a model whose definer has this name, and was trained if it has its `own` folder."""
        shipped = ENGLISH / DEFINER
        if self.fast:
            return backend_for("lm", own if own and name == "lm" else shipped)
        folder = own if own and name == "passages" else LARGE
        if not self.best and self.llm is None:
            if own:
                return backend_for(name, own)
            return PassageBackend("passages", LARGE) if has_corpus else backend_for(name, shipped)
        words: Backend
        if self.llm is None:
            server, words = None, BestBackend("best", shipped)
        else:
            from polyseme.define.listing import ListingBackend
            from polyseme.engine.chat_server import ChatServer

            server = ChatServer(self.llm, self.llm_model)
            words = ListingBackend("llm", shipped, server)
        return PassageBackend("passages", folder, server, words) if has_corpus else words
