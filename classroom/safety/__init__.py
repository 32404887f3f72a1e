"""What follows from screening: flags, alerts, the teacher's say over both, and erasing every copy."""
