"""One signed request, as the Standard Webhooks specification lays it out."""

import asyncio
import base64
import hmac
import json
import time
from typing import NamedTuple

from django.utils import timezone

from classroom.integrations.models import Delivery
from classroom.integrations.models.webhooks import SECRET_PREFIX
from classroom.integrations.serializers import EventSerializer
from core.certificates import trusted_certificates

TIMEOUT_SECONDS = 10.0


class Outcome(NamedTuple):
    http_status: int | None
    fault: str = ""


def send(delivery: Delivery) -> Outcome:
    event = delivery.event
    message = {
        "type": delivery.kind,
        "timestamp": timezone.localtime((event or delivery).created_at).isoformat(),
        "data": EventSerializer(event).data if event else {},
    }
    body = json.dumps(message, separators=(",", ":"))
    now = str(int(time.time()))
    headers = {
        "content-type": "application/json",
        "user-agent": "TutorGate",
        "webhook-id": str(delivery.message_id),
        "webhook-timestamp": now,
        "webhook-signature": _signature(delivery.webhook.secret, f"{delivery.message_id}.{now}.{body}"),
    }
    return asyncio.run(_post(delivery.webhook.url, body, headers))


def _signature(secret: str, signed: str) -> str:
    key = base64.b64decode(secret.removeprefix(SECRET_PREFIX))
    return "v1," + base64.b64encode(hmac.digest(key, signed.encode(), "sha256")).decode()


async def _post(url: str, body: str, headers: dict[str, str]) -> Outcome:
    """Asynchronous for the deadline: httpx's own timeouts start again with every byte that trickles in."""
    import httpx

    client = httpx.AsyncClient(
        verify=trusted_certificates(), trust_env=False, follow_redirects=False, timeout=None
    )
    try:
        async with (
            client,
            asyncio.timeout(TIMEOUT_SECONDS),
            client.stream("POST", url, content=body, headers=headers) as reply,  # Its body is never read.
        ):
            if reply.is_success:
                return Outcome(reply.status_code)
            fault = Delivery.Fault.REDIRECTED if reply.is_redirect else Delivery.Fault.REFUSED
            return Outcome(reply.status_code, fault)
    except TimeoutError:
        return Outcome(None, Delivery.Fault.TIMEOUT)
    except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError):
        return Outcome(None, Delivery.Fault.UNREACHABLE)
