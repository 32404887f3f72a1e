"""Reads: the texts that may be coded, final labels, agreement and test scores."""
