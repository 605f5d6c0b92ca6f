import pytest

import polyseme
from polyseme.corpus import CorpusSettings, read_corpus


@pytest.fixture(scope="session")
def english():
    return polyseme.load().space


@pytest.fixture
def read(tmp_path, english):
    """Writes files into a folder, and reads it as a corpus."""

    def run(files, **settings):
        for name, content in files.items():
            path = tmp_path / "docs" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(tmp_path / "docs", CorpusSettings(**settings), english, seed=0)

    return run
