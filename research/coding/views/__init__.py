"""Pages for researchers, inside the admin, and for coders, outside it."""
