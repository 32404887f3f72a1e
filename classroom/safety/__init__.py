"""Flags and alerts raised by screening, the teacher's handling of them, and erasing text."""
