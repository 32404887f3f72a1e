"""Individual pre- and post-tests, in two counterbalanced forms."""
