"""What a teacher sees of a classroom's mastery."""
