"""Graphs, averages and chance."""
