"""Answering a team's prompt in a lesson."""
