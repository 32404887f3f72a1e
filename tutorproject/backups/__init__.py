"""One archive of the database and the data folder: making it, and putting it back."""
