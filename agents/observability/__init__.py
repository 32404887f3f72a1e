"""Traces of pipeline runs, and teachers' ratings of them. Both live here; Langfuse gets a copy."""

from agents.observability.recording import current_step, step, trace

__all__ = ["current_step", "step", "trace"]
