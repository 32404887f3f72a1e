"""One simulated school year beside ten. See docs/large-data.md."""
