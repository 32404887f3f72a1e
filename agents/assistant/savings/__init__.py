"""Answers about savings accounts, which code gives with or without a chat model."""
