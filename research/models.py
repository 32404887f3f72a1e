"""Each subject keeps its own tables; Django finds them here."""
