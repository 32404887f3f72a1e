"""The teacher's pages for one classroom, and what their buttons post to."""
