"""Testing a connection with real calls: plain text, a schema and a tool. The ledger holds the result."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from django.conf import settings
from django.db.models import TextChoices
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from agents.calls.connection.store import Connection
from agents.calls.ledger import CallFailed, call_model, message_of
from agents.calls.providers import Message, Tool
from agents.calls.schemas import object_in
from agents.calls.services import Endpoint
from agents.calls.troubles import calls_to, certificate_trouble, trouble_with
from agents.models import ModelCall, ModelProfile, Outcome, Purpose, Workaround
from core.language import Reader, Role

_SCHEMA = {"type": "object", "properties": {"colour_of_the_sky": {"type": "string"}}}
_TOOL = Tool(
    "look_up_lunch",
    "Look up what a school serves for lunch on a day.",
    {"type": "object", "properties": {"day": {"type": "string"}}, "required": ["day"]},
)


class Verdict(TextChoices):
    WORKS = "works", pgettext_lazy("model test", "Works")
    PARTLY = "partly", pgettext_lazy("model test", "Works in part")
    FAILS = "fails", pgettext_lazy("model test", "Does not work")


@dataclass(frozen=True)
class Line:
    title: str
    verdict: Verdict
    note: str = ""
    # The server's own words.
    error: str = ""


@dataclass(frozen=True)
class Report:
    # The call for plain text. If that failed, nothing else was tried.
    call: ModelCall
    tried: list[Line]
    features: list[Line]

    @property
    def has_answered(self) -> bool:
        return self.call.outcome == Outcome.OK


def run_trial(connection: Connection) -> Report:
    """It waits on the network, so call it outside any transaction."""
    endpoint, model = connection
    named = {
        "provider": endpoint.service.provider,
        "model_id": model,
        "temperature": settings.MODEL_TEMPERATURE,
    }
    profile = ModelProfile.objects.filter(**named).first() or ModelProfile(**named)
    ask = partial(call_model, Purpose.CONNECTION_TEST, classroom=None, profile=profile, endpoint=endpoint)
    with suppress(CallFailed):
        ask("안녕하세요.")
        with suppress(CallFailed):
            ask("What colour is the sky?", schema=_SCHEMA, format_instruction="Put it in a JSON object.")
        messages = [Message("user", "What is for lunch on Monday? Look it up with your tool first.")]
        said = message_of(ask("", earlier=messages, tools=[_TOOL]))
        if results := [Message("tool", "Bibimbap.", tool_call_id=call.id) for call in said.tool_calls]:
            ask("", earlier=[*messages, said, *results], tools=[_TOOL])
    report = last_report(connection)
    assert report is not None
    return report


def last_report(connection: Connection) -> Report | None:
    """Of the latest test of this very address, key and model."""
    endpoint = connection.endpoint
    calls = calls_to(*connection).filter(classroom=None, purpose=Purpose.CONNECTION_TEST).order_by("pk")
    calls = calls.exclude(outcome=Outcome.STARTED)
    if not (plain := calls.filter(response_schema__isnull=True, tools=[]).last()):
        return None
    text = _failed(_("Plain text"), plain, endpoint) or Line(_("Plain text"), Verdict.WORKS)
    later = list(calls.filter(pk__gt=plain.pk))
    with_schema = [call for call in later if call.response_schema]
    with_tool = [call for call in later if call.tools]
    if not (with_schema and with_tool):
        return Report(plain, [text, *_warnings(plain, endpoint)], [])
    schema, tool = _schema_line(with_schema[-1], endpoint), _tool_line(with_tool, endpoint)
    tried = [text, schema, tool, *_warnings(plain, endpoint)]
    return Report(plain, tried, _features(schema.verdict, tool.verdict))


def _warnings(plain: ModelCall, endpoint: Endpoint) -> Iterator[Line]:
    if plain.system_fingerprint == "fp_ollama":  # Only its compatible API gives one.
        cause = _(
            "This server is Ollama. Connected as another service, it cuts long requests without a word."
        )
        remedy = (
            _("Choose Ollama as the provider, and connect again.")
            if endpoint.is_from_the_browser
            else _("Set OPENAI_SERVICE=ollama in .env, and restart the server.")
        )
        yield Line(_("Long requests"), Verdict.PARTLY, f"{cause} {remedy}")
    if trouble := certificate_trouble():
        yield Line(_("Certificates"), Verdict.FAILS, trouble.told(to_administrator=True))


def _failed(title: str, call: ModelCall, endpoint: Endpoint) -> Line | None:
    if call.outcome == Outcome.OK:
        return None
    return Line(title, Verdict.FAILS, trouble_with(call, endpoint).told(to_administrator=True), call.error)


def _schema_line(call: ModelCall, endpoint: Endpoint) -> Line:
    title = _("A reply in a set form (JSON schema)")
    if failed := _failed(title, call, endpoint):
        return failed
    if not object_in(call.reply).keys() >= set(_SCHEMA["properties"]):
        return Line(title, Verdict.FAILS, _("The model did not keep to the form. Choose a more capable one."))
    if Workaround.NO_SCHEMA in call.workarounds:
        note = _("The server takes no schema, so the form is described in words. The model followed it.")
        return Line(title, Verdict.PARTLY, note)
    return Line(title, Verdict.WORKS)


def _tool_line(calls: Sequence[ModelCall], endpoint: Endpoint) -> Line:
    title = _("Using a tool")
    if failed := _failed(title, calls[-1], endpoint):
        return failed
    if not any(call.tool_calls for call in calls):
        note = _(
            "The model did not use the tool. Choose one that can, or turn tool calling on at its server."
        )
        return Line(title, Verdict.FAILS, note)
    if Workaround.NO_TOOLS in calls[-1].workarounds:
        note = _("The server takes no tools, so they are described in words. The model used one.")
        return Line(title, Verdict.PARTLY, note)
    return Line(title, Verdict.WORKS)


def _features(schema: Verdict, tool: Verdict) -> list[Line]:
    as_a_list = _("They are asked for as a numbered list, which the model may not always keep to.")
    five = (Verdict.WORKS, "") if schema == Verdict.WORKS else (Verdict.PARTLY, as_a_list)
    from_templates = (Verdict.FAILS, _("Templates will write the feedback instead."))
    feedback = from_templates if schema == Verdict.FAILS else (Verdict.WORKS, "")
    return [
        Line(_("Answers in lessons"), Verdict.WORKS),
        Line(_("Five answers to compare"), *five),
        Line(_("Answers from the library"), *_library(schema, tool)),
        Line(_("Wording of feedback"), *feedback),
    ]


def _library(schema: Verdict, tool: Verdict) -> tuple[Verdict, str]:
    if schema == tool == Verdict.FAILS:
        return Verdict.FAILS, _("The library will show quotes from its documents instead.")
    if Reader(settings.READING_MODELS).lacks(Role.SUPPORT):
        return Verdict.PARTLY, _("It shows only quotes until the reading models are ready. See System check.")
    if tool == Verdict.FAILS:
        return Verdict.PARTLY, _(
            "The model answers from the first search, and cannot search again or calculate."
        )
    return Verdict.WORKS, ""
