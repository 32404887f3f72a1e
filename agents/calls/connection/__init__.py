"""Connecting a model in the browser: where its key is kept, the test, and the page."""
