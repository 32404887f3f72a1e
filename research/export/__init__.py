"""A study's data as one archive, and the check that its event log is whole."""
