from collections.abc import Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Literal

from agents.models import Outcome

DEFAULT_URLS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
# Sent with every request for text, and printed on the data-handling sheet.
RETENTION_FLAGS: dict[str, dict[str, bool]] = {"openai": {"store": False}, "anthropic": {}}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    # As the model wrote them, which need not be valid JSON.
    arguments: str


@dataclass(frozen=True)
class Message:
    role: Literal["user", "assistant", "tool"]
    content: str
    tool_calls: tuple[ToolCall, ...] = ()
    # The call that a tool's message answers.
    tool_call_id: str = ""


@dataclass(frozen=True)
class Request:
    model: str
    system: str
    prompt: str
    temperature: float | None = None
    schema: dict[str, Any] | None = None
    earlier: tuple[Message, ...] = ()
    tools: tuple[Tool, ...] = ()

    @property
    def messages(self) -> tuple[Message, ...]:
        """The earlier messages, then the prompt. There is no prompt when continuing after tool results."""
        if self.earlier and not self.prompt:
            return self.earlier
        return (*self.earlier, Message("user", self.prompt))


@dataclass(frozen=True)
class Reply:
    """Whatever came of a call. A provider reports failure here too, and does not raise."""

    outcome: Outcome
    text: str = ""
    model: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    error: str = ""
    retry_after: float | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    vectors: tuple[list[float], ...] = ()


def reply_for_status(status: int, headers: Mapping[str, str], message: str) -> Reply:
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        outcome = Outcome.RATE_LIMITED
    elif status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT:
        outcome = Outcome.UNAVAILABLE
    else:
        outcome = Outcome.REJECTED
    seconds = headers.get("retry-after", "")
    retry_after = float(seconds) if seconds.replace(".", "", 1).isdecimal() else None
    return Reply(outcome, error=message[:1000], retry_after=retry_after)
