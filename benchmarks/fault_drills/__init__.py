"""The parts of `benchmarks/faults.py`. docs/benchmarks.md describes the method."""
