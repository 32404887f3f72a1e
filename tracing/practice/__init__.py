"""Practice on screen: choosing, serving and grading each learner's exercises."""
