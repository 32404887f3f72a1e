"""Asking again more plainly, when a server refuses or ignores part of a request."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import groupby

from django.core.cache import cache

from agents.calls.providers import Message, Reply, Request, ToolCall
from agents.calls.schemas import object_in
from agents.models import Outcome, Purpose, Workaround

# Long enough to spare a lesson's calls the refusal, and short enough to notice a server that was mended.
REMEMBERED_SECONDS = 10 * 60
# Their callers fall back by themselves, in words that a study's protocol fixes.
_SCHEMA_IS_THE_CALLERS = {Purpose.LESSON_ANSWER, Purpose.MODEL_CHECK}
# Their callers ask again by themselves after a reply that does not fit.
_MISFIT_IS_THE_CALLERS = {*_SCHEMA_IS_THE_CALLERS, Purpose.OWN_LESSON}
_BAD_REQUEST = {400, 422}
# How an error names what the workaround leaves out.
_NAMES = {
    Workaround.NO_TOOLS: r"\btool|function.call|jinja",
    Workaround.NO_SCHEMA: r"schema|response_format|output_config|text\.format|structured.output|grammar",
}
# Marks a message whose tool call was written as text.
_WRITTEN = "written"


@dataclass(frozen=True)
class Asking:
    """One question for the model, in whichever form its server takes."""

    request: Request
    purpose: Purpose
    # A study's messages get no added words. Its prompts describe their replies anyway.
    is_in_study: bool
    # What the server's replies have shown that it needs. A guess is not among these.
    _shown: set[Workaround] = field(default_factory=set, init=False)

    def first_form(self) -> Request:
        needed = set() if self.purpose == Purpose.CONNECTION_TEST else cache.get(self._cache_key, set())
        if any(_WRITTEN in message.state for message in self.request.earlier):
            needed.add(Workaround.NO_TOOLS)
        return self._form(map(Workaround, needed))

    def next_form(self, sent: Request, reply: Reply) -> Request | None:
        """What to send after this reply, or None if it is the last word."""
        if called_for := [each for each in self._called_for(sent, reply) if self._may(each, sent)]:
            self._shown.add(called_for[0])
            return self._form({*sent.workarounds, called_for[0]})
        if guessed := [each for each in self._guessed(sent, reply) if self._may(each, sent)]:
            return self._form({*sent.workarounds, guessed[0]})
        if self._shown and reply.outcome == Outcome.OK and self._fits_the_schema(reply):
            needed = cache.get(self._cache_key, set()) | {each.value for each in self._shown}
            cache.set(self._cache_key, needed, REMEMBERED_SECONDS)
        return None

    def read(self, sent: Request, reply: Reply) -> Reply:
        """The reply as a server with tools and schemas would have given it."""
        if reply.http_status in {500, 501} and reply.outcome == Outcome.UNAVAILABLE and _named(sent, reply):
            return replace(reply, outcome=Outcome.REJECTED)
        if self.request.tools and not (reply.tool_calls or self.is_in_study):
            written = object_in(reply.text)
            name = written.get("tool") or written.get("name")
            if name in [tool.name for tool in self.request.tools]:
                arguments = _json(written.get("arguments") or written.get("parameters") or {})
                call = ToolCall(f"call_{len(self.request.messages)}", str(name), arguments)
                return replace(reply, tool_calls=(call,), state={_WRITTEN: True})
        return reply

    def _called_for(self, sent: Request, reply: Reply) -> Iterator[Workaround]:
        if reply.outcome == Outcome.OK:
            is_ours = not (self.is_in_study or self.purpose in _MISFIT_IS_THE_CALLERS)
            if sent.schema and is_ours and not self._fits_the_schema(reply):
                yield Workaround.NO_SCHEMA
        elif reply.outcome == Outcome.REJECTED:
            if "use 'max_completion_tokens'" in reply.error.lower():  # A gateway to a reasoning model.
                yield Workaround.NEWER_LIMIT
            if "encrypted content is not supported" in reply.error.lower():
                yield Workaround.NO_REASONING
            yield from _named(sent, reply)

    def _guessed(self, sent: Request, reply: Reply) -> list[Workaround]:
        """Some servers do not say what they refuse. A study's calls are never changed on a guess."""
        is_refused = reply.outcome == Outcome.REJECTED and reply.http_status in _BAD_REQUEST
        return _droppable(sent) if is_refused and not self.is_in_study else []

    def _may(self, workaround: Workaround, sent: Request) -> bool:
        is_the_callers = workaround == Workaround.NO_SCHEMA and self.purpose in _SCHEMA_IS_THE_CALLERS
        return not (is_the_callers or workaround in sent.workarounds)

    def _fits_the_schema(self, reply: Reply) -> bool:
        """Only its fields' names are looked at, which a model that never saw the schema cannot know."""
        names = (self.request.schema or {}).get("required")
        return not names or bool(reply.tool_calls) or set(names) <= object_in(reply.text).keys()

    def _form(self, workarounds: Iterable[Workaround]) -> Request:
        request = replace(self.request, workarounds=frozenset(workarounds))
        in_words = []
        if request.tools and Workaround.NO_TOOLS in request.workarounds:
            in_words.append(
                'To use a tool, reply with only {"tool": NAME, "arguments": {...}} and wait for its result.'
                f" The tools are: {_json([asdict(tool) for tool in request.tools])}"
            )
            request = replace(request, tools=(), prompt="", earlier=tuple(_without_tools(request.messages)))
        if request.schema and Workaround.NO_SCHEMA in request.workarounds:
            in_words.append(f"Reply with only one JSON object that fits this schema: {_json(request.schema)}")
            request = replace(request, schema=None)
        return (
            request if self.is_in_study else replace(request, system="\n\n".join([request.system, *in_words]))
        )

    @property
    def _cache_key(self) -> str:
        request = self.request
        asked = [request.endpoint.fingerprint, request.model, self.purpose, self.is_in_study]
        asked += [bool(request.tools), bool(request.schema)]
        return f"workarounds:{hashlib.sha256(_json(asked).encode()).hexdigest()}"


def _droppable(sent: Request) -> list[Workaround]:
    features = {Workaround.NO_TOOLS: sent.tools, Workaround.NO_SCHEMA: sent.schema}
    return [workaround for workaround, feature in features.items() if feature]


def _named(sent: Request, reply: Reply) -> list[Workaround]:
    return [each for each in _droppable(sent) if re.search(_NAMES[each], reply.error, re.IGNORECASE)]


def _without_tools(messages: Iterable[Message]) -> Iterator[Message]:
    """Calls and their results as plain text, with the roles in turn, as chat templates demand."""
    for is_assistant, group in groupby(messages, key=lambda message: message.role == "assistant"):
        yield Message("assistant" if is_assistant else "user", "\n\n".join(map(_as_text, group)))


def _as_text(message: Message) -> str:
    if _WRITTEN in message.state:
        return message.content
    calls = [
        _json({"tool": call.name, "arguments": object_in(call.arguments)}) for call in message.tool_calls
    ]
    return "\n".join(filter(None, [message.content, *calls]))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
