"""Finding products and passages in a set of documents. There is no Django here."""
