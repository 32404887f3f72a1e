"""The parts of `benchmarks/faults.py`. docs/faults.md describes the method."""
