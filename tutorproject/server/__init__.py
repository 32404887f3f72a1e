"""What a running server needs: its data folder, request handling, workers and health."""
