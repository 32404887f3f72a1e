"""Units of length, time, capacity, mass, area and volume."""
