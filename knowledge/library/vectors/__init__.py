"""Optional embeddings of a library's chunks, which search fuses with BM25."""
