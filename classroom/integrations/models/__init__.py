from classroom.integrations.models.keys import ApiKey
from classroom.integrations.models.requests import StoredReply, Ticket
from classroom.integrations.models.webhooks import Delivery, Webhook

__all__ = ["ApiKey", "Delivery", "StoredReply", "Ticket", "Webhook"]
