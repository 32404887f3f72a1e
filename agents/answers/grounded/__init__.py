"""Answering from a lesson's documents, with the library's checks. `reply` is where to start."""
