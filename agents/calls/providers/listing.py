"""Asking a server which models it has. That is free, and sends no text, so the ledger has no row for it."""

from http import HTTPStatus
from typing import NamedTuple

import httpx2

from agents.calls.providers.base import Reply
from agents.calls.providers.errors import no_reply, refusal_in
from agents.calls.providers.transport import http_client
from agents.calls.services import Api, Endpoint
from agents.models import Outcome

# Some servers, and keys that may only ask questions, have no list to show.
_NO_LIST = {
    HTTPStatus.FORBIDDEN,
    HTTPStatus.NOT_FOUND,
    HTTPStatus.METHOD_NOT_ALLOWED,
    HTTPStatus.NOT_IMPLEMENTED,
}


class Listing(NamedTuple):
    models: list[str]
    failure: Reply | None = None


def list_models(endpoint: Endpoint, *, timeout: float) -> Listing:
    key = endpoint.key or "none"
    if endpoint.service.api == Api.MESSAGES:
        path, headers = "v1/models?limit=1000", {"x-api-key": key, "anthropic-version": "2023-06-01"}
    else:
        path, headers = "models", {"Authorization": f"Bearer {key}"}
    try:
        response = http_client().get(f"{endpoint.url}/{path}", headers=headers, timeout=timeout)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        return Listing([], no_reply(error))
    if not response.is_success:
        refusal = refusal_in(response)
        has_no_list = response.status_code in _NO_LIST and refusal.outcome != Outcome.NO_CREDIT
        return Listing([], None if has_no_list else refusal)
    try:
        # Gemini lists its models as "models/NAME".
        return Listing([each["id"].removeprefix("models/") for each in response.json()["data"]])
    except (AttributeError, KeyError, TypeError, ValueError):
        return Listing([])
