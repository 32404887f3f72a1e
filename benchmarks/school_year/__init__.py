"""One simulated school year beside ten. See docs/benchmarks.md."""
