"""Showing a place in a document, with a quote marked."""
