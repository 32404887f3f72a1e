from classroom.integrations.models.keys import ApiKey
from classroom.integrations.models.requests import StoredReply, Ticket

__all__ = ["ApiKey", "StoredReply", "Ticket"]
