"""A stored trace as OpenTelemetry spans, with the times at which things really happened."""

import hashlib
import json
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from langfuse import LangfuseOtelSpanAttributes as Key
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext, Status, StatusCode

from agents.models import ModelCall, Outcome, PipelineTrace, Purpose, TraceStep
from agents.observability.masking import Mask

_RESOURCE = Resource({"service.name": "tutorgate"})
# Langfuse reads a span's `langfuse.*` attributes as its own SDK's under this scope.
_SCOPE = InstrumentationScope("langfuse-sdk")


def spans_of(trace: PipelineTrace, mask: Mask) -> Iterator[ReadableSpan]:
    def span(
        row: PipelineTrace | TraceStep | ModelCall,
        parent: PipelineTrace | TraceStep | None,
        name: str,
        start: datetime,
        error: str,
        attributes: dict[str, Any],
    ) -> ReadableSpan:
        start_ns = round(start.timestamp() * 1e6) * 1000
        attributes = {
            Key.TRACE_NAME: trace.name,
            f"{Key.TRACE_METADATA}.classroom_id": str(trace.classroom_id),
            Key.OBSERVATION_LEVEL: "ERROR" if error else None,
            Key.OBSERVATION_STATUS_MESSAGE: error or None,
            **attributes,
        }
        return ReadableSpan(
            name,
            _context(trace, row),
            _context(trace, parent) if parent else None,
            _RESOURCE,
            {key: value for key, value in attributes.items() if value is not None},
            status=Status(StatusCode.ERROR if error else StatusCode.UNSET),
            start_time=start_ns,
            end_time=start_ns + round((row.latency_ms or 0) * 1e6),
            instrumentation_scope=_SCOPE,
        )

    yield span(trace, None, trace.name, trace.started_at, trace.error, _work(trace, mask))
    for step in trace.steps.all():
        yield span(step, trace, step.name, step.started_at, step.error, _work(step, mask))
        for call in step.calls.all():
            error = "" if call.outcome == Outcome.OK else call.outcome
            yield span(call, step, call.purpose, call.created_at, error, _generation(call, mask))


def _context(trace: PipelineTrace, row: PipelineTrace | TraceStep | ModelCall) -> SpanContext:
    """Ids follow from the rows, so a trace that is sent twice is still one trace."""
    digest = hashlib.sha256(f"{trace.uuid} {row._meta.model_name} {row.pk}".encode()).digest()
    return SpanContext(trace.uuid.int, int.from_bytes(digest[:8]), is_remote=False)


def _work(row: PipelineTrace | TraceStep, mask: Mask) -> dict[str, Any]:
    return {
        Key.IS_APP_ROOT: isinstance(row, PipelineTrace) or None,
        Key.OBSERVATION_TYPE: "span",
        Key.OBSERVATION_INPUT: _json(mask(row.input)),
        Key.OBSERVATION_OUTPUT: _json(mask(row.output)),
    }


def _generation(call: ModelCall, mask: Mask) -> dict[str, Any]:
    stays_here = bool(call.turn_id or call.answer_id)  # Pupils' words: redaction cannot reach Langfuse.
    return {
        Key.OBSERVATION_TYPE: "generation",
        Key.OBSERVATION_INPUT: None if stays_here else _json(mask(call.messages)),
        Key.OBSERVATION_OUTPUT: None if stays_here else mask(call.reply),
        Key.OBSERVATION_MODEL: call.returned_model or call.requested_model,
        Key.OBSERVATION_MODEL_PARAMETERS: _known(temperature=call.temperature),
        Key.OBSERVATION_USAGE_DETAILS: _known(input=call.input_tokens, output=call.output_tokens),
        Key.OBSERVATION_COST_DETAILS: _known(total=None if call.cost is None else float(call.cost)),
        Key.OBSERVATION_PROMPT_NAME: Purpose(call.purpose).registry_name if call.registry_version else None,
        Key.OBSERVATION_PROMPT_VERSION: call.registry_version,
        f"{Key.OBSERVATION_METADATA}.system_prompt_hash": call.system_prompt_hash,
    }


def _known(**figures: float | None) -> str | None:
    return _json({name: figure for name, figure in figures.items() if figure is not None} or None)


def _json(value: object) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False)
