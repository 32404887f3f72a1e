"""Every write to a test, its sittings and its answers."""
