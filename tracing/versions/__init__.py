"""Trained models: fitting one, judging it, and putting it to use in a classroom."""
