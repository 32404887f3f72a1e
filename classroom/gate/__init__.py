"""The teacher's review of prompts, the model's answers to them, and the pages that show both."""
