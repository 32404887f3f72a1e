"""Whole numbers: the four operations, place value, ranges and rounding."""
