"""Checks to run before a lesson. Each says what it found and how to fix it, and none changes anything."""
