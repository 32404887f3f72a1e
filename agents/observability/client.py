"""Langfuse's HTTP API. Import this module only to use it, because the SDK takes a second to load.

The SDK's `Langfuse` class is left alone. It cannot backdate a span, and it drops what it fails to send.
"""

import gzip
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http import HTTPStatus
from typing import NamedTuple

import httpx
from django.conf import settings
from langfuse.api import (
    CreateScoreRequest,
    CreateTextPromptRequest,
    LangfuseAPI,
    NotFoundError,
    ScoreDataType,
)
from langfuse.api.core import ApiError, RequestOptions
from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans

from agents.models import LangfuseContact, PipelineTrace, Purpose, TraceRating
from agents.observability.masking import Mask
from agents.observability.spans import spans_of
from core.certificates import trusted_certificates
from core.errors import Refusal

TIMEOUT_SECONDS = 5
LABEL = "production"
SCORE_NAME = "teacher_rating"
_ONE_TRY: RequestOptions = {"max_retries": 0}
# Answers about the one thing that was sent. Sending it again would only hold up the rest.
_REFUSALS = {HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY}


class Outage(Refusal):
    def __init__(self, problem: LangfuseContact.Problem) -> None:
        super().__init__(problem.label)
        self.problem = problem


class Registered(NamedTuple):
    text: str
    version: int


class Langfuse:
    def __init__(self, http: httpx.Client) -> None:
        self._http = http
        self._api = LangfuseAPI(
            base_url=settings.LANGFUSE["base_url"], httpx_client=http, timeout=TIMEOUT_SECONDS
        )

    def prompt(self, purpose: Purpose) -> Registered | None:
        try:
            found = self._api.prompts.get(purpose.registry_name, label=LABEL, request_options=_ONE_TRY)
        except NotFoundError:
            return None
        if isinstance(found.prompt, str):
            return Registered(found.prompt, found.version)
        messages = [message.model_dump() for message in found.prompt]
        system = [message["content"] for message in messages if message.get("role") == "system"]
        return Registered("\n\n".join(system), found.version)

    def register(self, purpose: Purpose, text: str) -> Registered:
        request = CreateTextPromptRequest(name=purpose.registry_name, prompt=text, labels=[LABEL])
        return Registered(text, self._api.prompts.create(request=request, request_options=_ONE_TRY).version)

    def send_traces(self, traces: Sequence[PipelineTrace]) -> bool:
        """Returns whether Langfuse accepted the traces."""
        masks = {classroom: Mask(classroom) for classroom in {trace.classroom for trace in traces}}
        spans = [span for trace in traces for span in spans_of(trace, masks[trace.classroom])]
        response = self._http.post(
            f"{settings.LANGFUSE['base_url']}/api/public/otel/v1/traces",
            content=gzip.compress(encode_spans(spans).SerializeToString()),
            headers={
                "Content-Type": "application/x-protobuf",
                "Content-Encoding": "gzip",
                "X-Langfuse-Ingestion-Version": "4",
            },
        )
        if not response.is_success and response.status_code not in _REFUSALS:
            raise ApiError(status_code=response.status_code)
        return response.is_success

    def send_rating(self, rating: TraceRating) -> bool:
        """Returns whether Langfuse accepted it. The same id and timestamp replace an earlier score."""
        trace = rating.trace
        score = CreateScoreRequest(
            id=f"{trace.uuid.hex}-{rating.pk}",
            timestamp=trace.started_at,
            trace_id=trace.uuid.hex,
            name=SCORE_NAME,
            data_type=ScoreDataType.BOOLEAN,
            value=float(rating.helpful),
            comment=Mask(trace.classroom)(rating.comment),
        )
        try:
            result = self._api.scores.create(request=[score], request_options=_ONE_TRY)
        except ApiError as error:
            if error.status_code in _REFUSALS:
                return False
            raise
        return not getattr(result, "rejected", 0)


@contextmanager
def connect() -> Iterator[Langfuse]:
    """Whatever goes wrong with the server inside the block is raised as an `Outage`."""
    keys = (settings.LANGFUSE["public_key"], settings.LANGFUSE["secret_key"])
    try:
        with httpx.Client(auth=keys, timeout=TIMEOUT_SECONDS, verify=trusted_certificates()) as http:
            yield Langfuse(http)
    except ApiError as error:
        raise Outage(_problem_with(error.status_code or 0)) from error
    except (httpx.UnsupportedProtocol, httpx.InvalidURL, ValueError) as error:
        # A reply of another shape fails the SDK's validation, which is a ValueError.
        raise Outage(LangfuseContact.Problem.UNEXPECTED) from error
    except httpx.HTTPError as error:
        raise Outage(LangfuseContact.Problem.UNREACHABLE) from error


def _problem_with(status: int) -> LangfuseContact.Problem:
    if status in {HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN}:
        return LangfuseContact.Problem.KEYS
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.TOO_MANY_REQUESTS:
        return LangfuseContact.Problem.UNREACHABLE
    return LangfuseContact.Problem.UNEXPECTED
