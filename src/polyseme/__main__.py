"""The process of the `polyseme` command, and of `python -m polyseme`."""

import gc


def run() -> int:
    # Importing numba makes a great many objects that live to the end. Looking through them for
    # garbage, then and at exit, would be a sixth of one word's time.
    gc.set_threshold(100_000)
    try:
        from polyseme.cli import main

        return main()
    except KeyboardInterrupt:
        return 130
    finally:
        gc.freeze()


if __name__ == "__main__":
    raise SystemExit(run())
