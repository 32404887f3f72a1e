"""Django's SQLite backend, with checkpoints that are safe on every build of SQLite."""
