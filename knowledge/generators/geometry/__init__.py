"""Plane geometry: lines, angles, shapes and their measures."""
