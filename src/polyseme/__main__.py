"""`python -m polyseme`."""

from polyseme.cli import run

raise SystemExit(run())
