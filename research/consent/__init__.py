"""Who may be studied, erasing what they wrote, and telling a committee where data goes."""
