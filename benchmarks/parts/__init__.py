"""The parts of the benchmark. Each is a module whose `main(run)` prints its tables."""
