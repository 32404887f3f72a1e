"""A prompt's way from a team, past the teacher, to an answer, and the screens that show it."""
