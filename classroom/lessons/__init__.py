"""Courses and their lessons, opening one for a class, and what teams do in each mode."""
