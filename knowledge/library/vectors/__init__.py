"""Embeddings of a library's text, with which search finds what is said in other words."""
