"""Each subject keeps its own job handlers; the worker finds them here."""
