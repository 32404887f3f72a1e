"""What every route of the REST API shares. `settings.REST_FRAMEWORK` makes these the defaults."""
