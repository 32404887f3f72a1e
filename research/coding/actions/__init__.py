"""Every write to coders, codebooks, samples and ratings."""
