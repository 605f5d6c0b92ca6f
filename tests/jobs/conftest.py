import subprocess
import sys

import pytest


@pytest.fixture
def word_list(topics, tmp_path):
    """48 known words, with an unknown one near each end."""
    known = [word for words in topics.values() for word in words]
    path = tmp_path / "words.txt"
    path.write_text("\n".join([known[0], "guitra", *known[1:-1], "zzzzzz", known[-1]]))
    return path


@pytest.fixture
def arguments(quick_folder, word_list):
    return ["define", "--model", quick_folder, "--input", word_list, "--no-cache"]


@pytest.fixture
def spawn():
    """Starts polyseme in a process, in batches of four words and after some lines of set-up."""
    started = []

    def start(*arguments, setup="", **options):
        script = (
            "import sys, polyseme.define; from polyseme.cli import main\n"
            f"polyseme.define.Backend.batch_size = 4\n{setup}\nsys.exit(main())"
        )
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        line = [sys.executable, "-c", script, *map(str, arguments)]
        started.append(subprocess.Popen(line, **options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()
