"""Factors, multiples and fractions."""
