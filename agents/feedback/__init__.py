"""From a learner's mastery to feedback. Code decides what is said; a model may only word it."""
