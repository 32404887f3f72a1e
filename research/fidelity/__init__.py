"""Whether a study ran as planned: `records` reads it, `measures` counts it and `checks` judges it."""
