"""`python -m polyseme`."""

from polyseme.cli import main

raise SystemExit(main())
