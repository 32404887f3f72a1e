"""What a model may say about a concept, and the check that it said no more."""
