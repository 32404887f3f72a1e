"""What other systems connect with: keys, the base of every REST route, and webhooks."""
