"""Every write to attempts, model versions and mastery."""

from tracing.actions.imports import import_attempts, queue_upload
from tracing.actions.practice import record_attempt
from tracing.actions.thresholds import save_thresholds
from tracing.actions.versions import activate_version, refresh_mastery, train_classic

__all__ = [
    "activate_version",
    "import_attempts",
    "queue_upload",
    "record_attempt",
    "refresh_mastery",
    "save_thresholds",
    "train_classic",
]
