"""What leaves the server, read from the same settings and constants as the code that sends it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from agents.assistant.vectors import uses_provider
from agents.calls.endpoints import embeddings_endpoint, endpoint_for
from agents.calls.moderation import moderation_model
from agents.calls.profiles import profile_for
from agents.calls.services import Endpoint
from agents.models import Purpose
from agents.observability import outbox
from classroom.integrations.webhooks.actions import webhooks_of
from classroom.models import Classroom, Study
from classroom.people.models.slots import Activity
from research.protocol.selectors import current

# The activity that a protocol must allow before a purpose is ever called for.
_ACTIVITIES = {
    Purpose.DIAGNOSIS: Activity.FEEDBACK,
    Purpose.FEEDBACK: Activity.FEEDBACK,
    Purpose.LIBRARY_ANSWER: Activity.LIBRARY,
}
# These belong to no classroom, so they use the server's model and not a study's.
_OUTSIDE_STUDIES = {Purpose.SUMMARY, Purpose.CONNECTION_TEST, Purpose.LESSON_DRAFT}


@dataclass
class Flow:
    """One kind of data that may leave the server. If `host` is empty, nothing is sent."""

    purpose: str
    label: str
    content: str
    recipient: str = ""
    host: str = ""
    is_encrypted: bool = False
    retention_flags: list[str] = field(default_factory=list)

    def to(self, recipient: str, url: str) -> "Flow":
        # Only the host and port: a URL may carry a password, or a key in its path.
        address = urlsplit(url if "//" in url else f"//{url}")
        self.recipient, self.host = recipient, address.netloc.rpartition("@")[2]
        self.is_encrypted = address.scheme == "https" or address.scheme.endswith(("+s", "+ssc"))
        return self

    def to_model(self, endpoint: Endpoint, model_id: str) -> "Flow":
        flags = endpoint.service.retention_flags
        self.retention_flags = [f"{name}={json.dumps(value)}" for name, value in flags.items()]
        return self.to(f"{endpoint.service.label} · {model_id}", endpoint.url)


def flows_of(study: Study | None) -> Iterator[Flow]:
    allowed = _allowed_activities(study)
    for purpose, content in _contents().items():
        flow = Flow(purpose.value, str(purpose.label), content)
        if purpose == Purpose.EMBEDDING:
            endpoint = embeddings_endpoint()
            is_on = uses_provider() and endpoint.is_complete
            yield flow.to(settings.EMBEDDING_MODEL, endpoint.url) if is_on else flow
            continue
        endpoint, model_id = _model_of(None if purpose in _OUTSIDE_STUDIES else study)
        is_off = purpose in _ACTIVITIES and _ACTIVITIES[purpose] not in allowed
        is_off |= purpose == Purpose.OWN_LESSON and study is not None
        if endpoint.host and not is_off:
            flow.to_model(endpoint, model_id)
        yield flow
    yield _trial_flow()

    moderation = Flow(
        "moderation", _("Moderation"), _("The model's own answer, back to the provider that wrote it")
    )
    endpoint, _model_id = _model_of(study)
    model = moderation_model(endpoint)
    yield moderation.to(model, endpoint.url) if model else moderation
    yield _mail_flow()

    content = _(
        "Traces of feedback (estimates and wording, with learner codes masked), the steps of library answers"
        " without the question, teachers' ratings and comments, and system prompts"
    )
    langfuse = Flow("langfuse", "Langfuse", content)
    yield langfuse.to("Langfuse", settings.LANGFUSE["base_url"]) if outbox.is_configured() else langfuse
    neo4j = Flow("neo4j", "Neo4j", _("Concepts and their prerequisites. Nothing about a learner."))
    yield neo4j.to("Neo4j", settings.NEO4J_URI) if settings.NEO4J_URI else neo4j
    yield from _webhook_flows(study)


def _model_of(study: Study | None) -> tuple[Endpoint, str]:
    profile = profile_for(None, study=study)
    return endpoint_for(profile.provider, study.pk if study else None), profile.model_id


def _trial_flow() -> Flow:
    """A try belongs to no classroom, so it goes to the server's model even where a study has another."""
    content = _(
        "The messages that a teacher sends when she tries a lesson in the editor, with the lesson and"
        " passages of its documents. Nothing that a pupil wrote."
    )
    flow = Flow("lesson_trial", _("A teacher's try of a lesson"), content)
    endpoint, model_id = _model_of(None)
    return flow.to_model(endpoint, model_id) if endpoint.host else flow


def _mail_flow() -> Flow:
    content = _(
        "That a classroom has an unseen alert, to its teachers. No code and nothing that a pupil wrote."
    )
    flow = Flow("mail", _("Alerts by e-mail"), content)
    if settings.EMAIL_URL:
        flow.to(_("The mail server"), f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}")
        flow.is_encrypted = settings.EMAIL_USE_TLS or settings.EMAIL_USE_SSL
    return flow


def _webhook_flows(study: Study | None) -> Iterator[Flow]:
    content = _(
        "Events as they happen: their kind and time, decisions and tags, and the ids of classrooms, teams"
        " and learners. No code and nothing that a pupil wrote."
    )
    for webhook in webhooks_of(Classroom.objects.filter(study=study) if study else Classroom.objects.all()):
        yield Flow("webhook", _("Webhooks"), content).to(webhook.name, webhook.url)


def _contents() -> dict[Purpose, str]:
    evidence = _("Concept names, and one learner's counts and estimates. No code and no typed answer.")
    return {
        Purpose.LESSON_ANSWER: _(
            "A team's or the teacher's prompt, word for word, and the system prompt. No code or team number."
        ),
        Purpose.OWN_LESSON: _(
            "A pupil's or a team's message, word for word, with the last few exchanges of a conversation;"
            " the teacher's task, role, instructions and rubric; and passages of the lesson's documents."
            " No code or team number."
        ),
        Purpose.LESSON_DRAFT: _("What a teacher has typed in the lesson editor. Nothing that a pupil wrote."),
        Purpose.DIAGNOSIS: evidence,
        Purpose.FEEDBACK: _(
            "Concept names, one learner's counts and estimates, and the name of a mistake that the learner"
            " repeats. No code and no typed answer."
        ),
        Purpose.LIBRARY_ANSWER: _(
            "A pupil's question, the last few exchanges and passages of the documents, with the model's own"
            " reasoning about them. A question that screening flags is not sent."
        ),
        Purpose.SUMMARY: _("The name and the opening of each library document"),
        Purpose.EMBEDDING: _(
            "The text of library documents, and pupils' questions that screening does not flag"
        ),
        Purpose.MODEL_CHECK: _("Test prompts. Nothing that a pupil wrote."),
        Purpose.CONNECTION_TEST: _("Test prompts. Nothing that a pupil wrote."),
    }


def _allowed_activities(study: Study | None) -> set[str]:
    """What any arm may use at any time. Without a frozen protocol, that is everything."""
    if not (study and (protocol := current(study))):
        return set(_ACTIVITIES.values())
    periods = [protocol.between, *(lesson["activities"] for lesson in protocol.lessons)]
    return {activity for by_arm in periods for activities in by_arm.values() for activity in activities}
