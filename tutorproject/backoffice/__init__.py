"""The admin's frame: its theme, sidebar, home page and set-up checklist."""
