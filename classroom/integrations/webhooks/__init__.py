"""Webhooks: `actions` creates deliveries, `jobs` schedules and retries them, and `wire` sends them."""
