"""Solids, their nets and buildings of cubes."""
