"""Which documents are savings terms, and the facts of each product, for the teacher to review."""
