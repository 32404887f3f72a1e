"""Curricula, their concepts and prerequisites, and the files that they come in."""
