"""Learners' answers: storing them, importing them from files, and undoing an import."""
