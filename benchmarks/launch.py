"""Run a program, and write its seconds, processor seconds and peak kilobytes to a file.

Linux counts the memory of a parent in the peak of its child, so the parent must be this small.
"""

import os
import sys
import time

if __name__ == "__main__":
    report, *command = sys.argv[1:]
    start = time.perf_counter()
    _, status, used = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - start
    with open(report, "w") as file:  # noqa: PTH123
        print(seconds, used.ru_utime + used.ru_stime, used.ru_maxrss, file=file)
    sys.exit(os.waitstatus_to_exitcode(status))
