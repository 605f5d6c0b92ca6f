import subprocess
import sys

INTERRUPTED = """
import runpy, sys

class Interrupting:
    def find_spec(self, name, *_):
        if name in ("numpy", "cyclopts"):
            raise KeyboardInterrupt

sys.meta_path.insert(0, Interrupting())
runpy.run_module("polyseme", run_name="__main__")
"""


def test_ctrl_c_during_the_imports_shows_no_traceback():
    ran = subprocess.run([sys.executable, "-c", INTERRUPTED, "info"], capture_output=True)
    assert (ran.returncode, ran.stderr) == (130, b"")
