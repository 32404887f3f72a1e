"""One module for each way of writing the declared tables down."""
