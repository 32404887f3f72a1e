"""Decimals. Values are Fractions throughout, and become digits only when they are written."""
