"""Commands, logs, and the child processes that the server starts."""
