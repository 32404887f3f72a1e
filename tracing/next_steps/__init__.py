"""What a learner should work on next. Only `selectors` and `difficulty` need Django."""
