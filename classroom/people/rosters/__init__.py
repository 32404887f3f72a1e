"""A classroom's learners from a file of codes, under the same check for names as a file of answers."""
