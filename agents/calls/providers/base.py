from dataclasses import dataclass, field, replace
from typing import Any, Literal

from agents.calls.services import Api, Endpoint
from agents.models import Outcome, Workaround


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
    # What a server wants back with its own message, such as its reasoning, under the API that gave it.
    state: dict[str, Any] = field(default_factory=dict)

    @property
    def is_signed(self) -> bool:
        """Whether it holds signed or encrypted reasoning, with which a server wants the whole message."""
        chat, output = self.state.get(Api.CHAT_COMPLETIONS, {}), self.state.get(Api.RESPONSES, [])
        return (
            Api.MESSAGES in self.state
            or any(item["type"] == "reasoning" for item in output)
            or bool(chat.keys() & {"tool_calls", "extra_content", "reasoning_details"})
        )

    def with_only(self, calls: tuple[ToolCall, ...]) -> "Message":
        """An unsigned message without its other tool calls. The state of Responses would repeat them."""
        if calls == self.tool_calls:
            return self
        state = {api: kept for api, kept in self.state.items() if api != Api.RESPONSES}
        return replace(self, tool_calls=calls, state=state)


@dataclass(frozen=True)
class Request:
    endpoint: Endpoint
    model: str
    system: str
    prompt: str
    temperature: float | None = None
    schema: dict[str, Any] | None = None
    earlier: tuple[Message, ...] = ()
    tools: tuple[Tool, ...] = ()
    workarounds: frozenset[Workaround] = frozenset()

    @property
    def api(self) -> Api:
        service = self.endpoint.service
        return service.api_for_tools if self.tools and service.api_for_tools else service.api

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
    system_fingerprint: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    error: str = ""
    http_status: int | None = None
    retry_after: float | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    state: dict[str, Any] = field(default_factory=dict)
    vectors: tuple[list[float], ...] = ()
