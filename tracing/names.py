"""The checks for names and roll numbers, which rosters share, under their earlier import path."""

from classroom.people.name_columns import MAX_ROLL, are_personal_names, are_roll_numbers

__all__ = ["MAX_ROLL", "are_personal_names", "are_roll_numbers"]
