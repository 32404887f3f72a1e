import logging
import time

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1


class Outage:
    """Remembers that Redis has just failed, so that callers neither queue up for it nor flood the log."""

    def __init__(self, consequence: str) -> None:
        self._consequence = consequence
        self._failed_at: float | None = None

    @property
    def is_fresh(self) -> bool:
        return self._failed_at is not None and time.monotonic() - self._failed_at < RETRY_SECONDS

    def note(self, error: Exception) -> None:
        if self._failed_at is None:
            logger.warning("Redis cannot be reached (%s): %s.", type(error).__name__, self._consequence)
        self._failed_at = time.monotonic()

    def end(self) -> None:
        self._failed_at = None
