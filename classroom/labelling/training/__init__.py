"""Training the screening network on the model-written lines in `../examples`."""
