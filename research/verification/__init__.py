"""Four probes that check that a model answers a prompt as written, without asking back."""
