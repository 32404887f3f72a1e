"""What several processes need in order to work as one. Imported only where REDIS_URL is set."""
