"""What a model believes that each learner knows, and the levels that teachers see."""
