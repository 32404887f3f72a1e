"""Patterns, ratios and proportion."""
