import io
import zipfile

import pytest

from polyseme.corpus.readers import Source, read_blocks


@pytest.fixture
def blocks(tmp_path):
    """Writes a file and reads it. A dict is the members of a zip."""

    def run(name, content, **options):
        if isinstance(content, dict):
            with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
                for member, text in content.items():
                    archive.writestr(member, text)
            content = data.getvalue()
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_blocks(Source(tmp_path / name, **options)))

    return run


@pytest.fixture
def shown(blocks):
    """The blocks in short: `## heading`, `[label] text` or `text`."""

    def run(*arguments, **options):
        return [
            f"{'#' * b.heading} {f'[{b.label}]' if b.label else ''} {b.text}".split()
            for b in blocks(*arguments, **options)
        ]

    return lambda *arguments, **options: list(map(" ".join, run(*arguments, **options)))
