import subprocess
import sys

from polyseme.files.scratch import scratch_folder

WORKER = """
import sys, pathlib
from polyseme.store.storage import replacing
with replacing(pathlib.Path(sys.argv[1])) as new:
    (new / "half").touch()
    print(flush=True)
    input()
"""


def test_the_next_write_removes_a_killed_one_s_work_and_nothing_else(toy_model, tmp_path):
    (tmp_path / ".polyseme-mine").mkdir()
    line = [sys.executable, "-c", WORKER, tmp_path / "model"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as worker:
        worker.stdout.readline()
        with scratch_folder(tmp_path):
            assert len(list(tmp_path.glob("*/new/half"))) == 1
        worker.kill()
    assert len(list(tmp_path.glob("*/new/half"))) == 1
    toy_model.save(tmp_path / "model")
    assert {path.name for path in tmp_path.iterdir()} == {"model", ".polyseme-mine"}
