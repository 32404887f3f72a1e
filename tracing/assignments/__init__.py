"""Quizzes, paper tests, and the concepts that a teacher sets for practice."""
