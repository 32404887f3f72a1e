from classroom.integrations.admin import keys, webhooks

__all__ = ["keys", "webhooks"]
