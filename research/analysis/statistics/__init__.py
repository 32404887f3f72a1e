"""Estimates and their intervals, with no Django in them."""
