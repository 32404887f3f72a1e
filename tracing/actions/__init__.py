"""Every write to attempts, model versions and mastery."""

from tracing.actions.attempts import record_attempt
from tracing.actions.imports import import_attempts, queue_upload
from tracing.actions.thresholds import save_thresholds
from tracing.actions.training import request_training
from tracing.actions.versions import refresh_mastery, request_activation

__all__ = [
    "import_attempts",
    "queue_upload",
    "record_attempt",
    "refresh_mastery",
    "request_activation",
    "request_training",
    "save_thresholds",
]
