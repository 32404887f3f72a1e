"""Telling other systems of events: what is owed (`actions`), when (`sending`), and how (`wire`)."""
