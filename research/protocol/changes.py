"""What differs between two versions of a protocol, in the reader's language."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from classroom.models import Activity, Condition, Lesson, Mode, Phrase
from research.protocol.models import Protocol

_WORDING = ["title_ko", "title_en", "task_ko", "task_en", "control_task_ko", "control_task_en"]
_PHRASES = ["tags", "verdicts", "self_checks"]
_MODES = ["treatment_mode", "control_mode"]
_NUMBERS = ["version", "answer_count", "peer_return_count", "looks_back_at"]
LESSON_FIELDS = [*_NUMBERS, *_WORDING, *_PHRASES, *_MODES]


@dataclass(frozen=True)
class Change:
    subject: str
    before: str
    after: str

    @property
    def lines(self) -> list[tuple[str, str]]:
        """The lines that went ("-") and came ("+"), in order."""
        diff = difflib.unified_diff(self.before.splitlines(), self.after.splitlines(), n=0, lineterm="")
        return [(line[0], line[1:]) for line in list(diff)[2:] if line[0] in "+-"]


def changes_between(before: Protocol, after: Protocol) -> list[Change]:
    old, new = _described(before), _described(after)
    changes = []
    for key in {**old, **new}:
        subject = (new.get(key) or old[key])[0]
        was, now = (side[key][1] if key in side else "" for side in (old, new))
        if was != now:
            changes.append(Change(subject, was, now))
    return changes


def lesson_label(lesson: dict[str, Any]) -> str:
    title = Phrase(lesson["title_ko"], lesson["title_en"])
    return _("Lesson %(number)d: %(title)s") % {"number": lesson["number"], "title": title}


def activity_names(activities: Iterable[str]) -> str:
    return ", ".join(str(Activity(name).label) for name in activities) or _("Nothing")


def _described(protocol: Protocol) -> dict[object, tuple[str, str]]:
    """Each term of the protocol as a label and a text, keyed so that lesson versions line up."""
    temperature = protocol.temperature
    terms: dict[object, tuple[str, str]] = {
        "provider": (capfirst(_("provider")), protocol.provider),
        "model_id": (capfirst(_("model id")), protocol.model_id),
        "temperature": (capfirst(_("temperature")), "" if temperature is None else str(temperature)),
    }
    for purpose, text in protocol.prompts.items():
        terms[purpose] = (f"{capfirst(_('system prompt'))} · {purpose.label}", text)
    terms["between"] = (_("Between lessons"), "\n".join(_activity_lines(protocol.between)))
    for lesson in protocol.lessons:
        lines = [*_field_lines(lesson), *_activity_lines(lesson["activities"])]
        terms[lesson["course"], lesson["number"]] = (lesson_label(lesson), "\n".join(lines))
    return terms


def _field_lines(lesson: dict[str, Any]) -> Iterable[str]:
    labels = {field.name: field.verbose_name for field in Lesson._meta.fields}
    for name in LESSON_FIELDS:
        value = lesson[name]
        if name in _PHRASES:
            value = ", ".join(" / ".join(filter(None, phrase)) for phrase in value)
        elif name in _MODES:
            value = Mode(value).label
        if value:
            yield f"{labels[name]}: {value}"


def _activity_lines(activities: dict[str, list[str]]) -> list[str]:
    return [f"{arm.label}: {activity_names(activities[arm])}" for arm in Condition]
