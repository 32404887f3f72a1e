"""Each subject keeps its own admin pages; Django finds them here."""
