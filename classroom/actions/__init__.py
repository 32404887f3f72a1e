"""Every write to a classroom. Each action checks its rules, logs an event and tells the live pages."""
