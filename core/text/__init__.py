"""Turning bytes and typed input into text that can be stored."""
