"""Connections, and what SQLite and PostgreSQL each need."""
