"""Recording a run in two short writes, one at each end. Nothing here touches the network."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from agents.observability import outbox
from agents.observability.models import PipelineTrace, TraceStep
from classroom.models import Classroom
from classroom.safety.actions.copies import erase_copies
from classroom.safety.scrubbing import scrub_soon


@dataclass
class Run:
    record: PipelineTrace
    output: Any = None
    steps: list[TraceStep] = field(default_factory=list)


_run: ContextVar[Run | None] = ContextVar("run", default=None)
_step: ContextVar[TraceStep | None] = ContextVar("step", default=None)


@contextmanager
def trace(name: str, *, classroom: Classroom, input: Any = None) -> Iterator[Run]:
    """Record the block as a trace, even if it raises. Inputs and outputs are JSON values."""
    run = Run(PipelineTrace.objects.create(name=name, classroom=classroom, input=input))
    token = _run.set(run)
    try:
        with _timed(run.record):
            yield run
    finally:
        _run.reset(token)
        if not connection.needs_rollback:  # A write in a broken transaction would hide the original error.
            _store(run)


@contextmanager
def step(name: str, *, input: Any = None) -> Iterator[TraceStep]:
    """Record the block as the next step of the surrounding trace. Set the step's `output` in it."""
    run = _run.get()
    if run is None:
        raise RuntimeError(f"The step {name!r} is outside any trace.")
    row = TraceStep(trace=run.record, position=len(run.steps) + 1, name=name, input=input)
    run.steps.append(row)
    token = _step.set(row)
    try:
        with _timed(row):
            yield row
    finally:
        _step.reset(token)


def current_step() -> TraceStep | None:
    """The step that is running, stored early so that a ledger row can point at it."""
    row = _step.get()
    if row and row.pk is None:
        row.save()
    return row


@contextmanager
def _timed(span: PipelineTrace | TraceStep) -> Iterator[None]:
    span.started_at, started = timezone.now(), time.perf_counter()
    try:
        yield
    except BaseException as error:
        span.error = type(error).__name__  # Its message might quote a pupil.
        raise
    finally:
        span.latency_ms = round(1000 * (time.perf_counter() - started), 3)


@transaction.atomic
def _store(run: Run) -> None:
    for row in run.steps:
        if row.pk:
            row.save()
    TraceStep.objects.bulk_create(row for row in run.steps if row.pk is None)
    record = run.record
    record.output, record.delivery = run.output, outbox.post()
    ending = {name: getattr(record, name) for name in ("error", "started_at", "latency_ms")}
    stored = PipelineTrace.objects.filter(pk=record.pk)
    if not stored.filter(redacted_at=None).update(output=record.output, delivery=record.delivery, **ending):
        # The trace was erased while it ran, so erase the steps that have just been written too.
        stored.update(**ending)
        erase_copies(record)
        scrub_soon()
