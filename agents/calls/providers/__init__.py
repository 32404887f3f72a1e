"""One function per API, all of one shape. The SDKs are slow to import, so each loads on first use."""

from collections.abc import Callable

from django.utils.module_loading import import_string

from agents.calls.providers.base import Message, Reply, Request, Tool, ToolCall

__all__ = ["Message", "Reply", "Request", "Tool", "ToolCall", "completer"]


def completer(api: str) -> Callable[[Request], Reply]:
    return import_string(f"agents.calls.providers.{api}.complete")
