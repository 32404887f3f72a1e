"""Asking the model for a draft of a lesson, and taking from its reply only what the form could hold."""

import json
import re
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from agents.assistant.evidence import as_data
from agents.assistant.language import language_of
from agents.authoring.fields import as_lines
from agents.authoring.forms import LessonForm
from agents.calls.ledger import call_model, json_object_in
from agents.calls.moderation import screen_model_words
from agents.models import Purpose
from classroom.lessons.actions.lessons import MAX_PHRASE_LENGTH, MAX_PHRASES
from classroom.lessons.models.lessons import LIST_MARKER
from classroom.models import Lesson, Mode, Style
from core.errors import Refusal

_LANGUAGES = {"ko": "Korean", "en": "English"}
_STYLES = [Style.DIRECT.value, Style.COACH.value, Style.FEEDBACK.value]
# The model's name for each text, and the form's.
_TEXTS = {"title": "title_ko", "task": "task_ko", "role": "role", "instructions": "instructions"}
# The fields are plain text. Between digits, two stars are a power.
_MARKDOWN = re.compile(r"(?<!\d)\*\*|\*\*(?!\d)|`|^\s*#+\s|(?<![\w*])\*(?=\S)([^*\n]*[^\s*])\*")
_PROPERTIES = {
    "title": {"type": "string"},
    "task": {"type": "string"},
    "style": {"type": "string", "enum": _STYLES},
    "conversation": {"type": "boolean"},
    "each_learner": {"type": "boolean"},
    "role": {"type": "string"},
    "instructions": {"type": "string"},
    "rubric": {"type": "array", "items": {"type": "string"}},
}
SCHEMA = {
    "type": "object",
    "properties": _PROPERTIES,
    "required": list(_PROPERTIES),
    "additionalProperties": False,
}
FORMAT_INSTRUCTION = (
    'Reply with one JSON object and nothing else. "title", "task", "style", "role" and "instructions" are '
    'strings, "conversation" and "each_learner" are true or false, and "rubric" is a list of strings.'
)


def written_so_far(lesson: Lesson) -> dict[str, Any]:
    """What goes to the provider with her wish. A setting that she has left alone is no choice of hers."""
    written = {key: getattr(lesson, name) for key, name in _TEXTS.items()} | {
        "style": lesson.style if lesson.style in {Style.COACH, Style.FEEDBACK} else "",
        "each_learner": lesson.is_individual,
        "rubric": [line.ko for line in lesson.rubric_phrases],
    }
    chosen = {key: value for key, value in written.items() if value}
    return chosen | {"conversation": lesson.is_conversation}


def write_draft(wish: str, lesson: Lesson, page_language: str) -> dict[str, str]:
    """New values for the form's fields. Raises as `call_model` does, or refuses a reply that is no use."""
    language = language_of(wish or f"{lesson.title_ko} {lesson.task_ko}", default=page_language)
    data = as_data({"language": _LANGUAGES[language], "wish": wish, "written": written_so_far(lesson)})
    call = call_model(
        Purpose.LESSON_DRAFT, data, classroom=None, format_instruction=FORMAT_INSTRUCTION, schema=SCHEMA
    )
    values = _values_in(_object_in(call.reply), lesson)
    if not {"title_ko", "task_ko"} <= values.keys():
        raise Refusal(_("The AI's reply had no usable title and task. Please ask again."))
    if screen_model_words("\n".join(values.values()), call.provider).harmful:
        raise Refusal(_("Screening found hurtful or unsafe words in the draft. Try wording your wish anew."))
    # English that was written for other words would give an English classroom the old lesson.
    for korean, english in [("title_ko", "title_en"), ("task_ko", "task_en")]:
        if getattr(lesson, english) and values[korean] != getattr(lesson, korean):
            values[english] = ""
    return values


def _object_in(reply: str) -> dict[str, Any]:
    try:
        return json.loads(json_object_in(reply), strict=False)
    except (ValueError, RecursionError):
        return {}


def _values_in(reply: dict[str, Any], lesson: Lesson) -> dict[str, str]:
    """A part that is missing, unusable or at odds with her settings is left out, so that hers stays."""
    values = {name: _text_for(name, reply.get(key)) for key, name in _TEXTS.items()}
    values["title_ko"] = " ".join(values["title_ko"].split())
    values["rubric"] = _rubric_of(reply.get("rubric"), lesson)
    is_loop = lesson.treatment_mode == lesson.control_mode == Mode.LOOP
    if is_loop and isinstance(reply.get("each_learner"), bool):
        values["is_individual"] = str(reply["each_learner"])
    if lesson.style == Style.PROMPT_ONLY:
        del values["role"], values["instructions"]
    else:
        values["style"] = reply["style"] if reply.get("style") in _STYLES else ""
        if is_loop and lesson.answer_count == 1 and isinstance(reply.get("conversation"), bool):
            values["is_conversation"] = str(reply["conversation"])
    return {name: value for name, value in values.items() if value}


def _text_for(name: str, value: object) -> str:
    return _accepted(name, "\n".join(_lines_of(value))) or ""


def _rubric_of(value: object, lesson: Lesson) -> str:
    english = dict(lesson.rubric)
    lines = [_without_marker(line).replace("|", "/") for line in _lines_of(value)]
    fitting = [
        line for line in lines if len(line) <= MAX_PHRASE_LENGTH["rubric"] and _accepted("rubric", line)
    ]
    distinct = list({line.casefold(): line for line in fitting}.values())
    return as_lines([[line, english.get(line, "")] for line in distinct[:MAX_PHRASES]])


def _without_marker(line: str) -> str:
    return line[marker.end() :] if (marker := LIST_MARKER.match(line)) else line


def _lines_of(value: object) -> list[str]:
    """Models give a list for a string, and a string for a list. A line with no letter says nothing."""
    texts = [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
    # JSON can spell half of a surrogate pair, which no database stores.
    lines = "\n".join(texts).encode(errors="ignore").decode().splitlines()
    return [_MARKDOWN.sub(r"\1", line).strip() for line in lines if any(map(str.isalpha, line))]


def _accepted(name: str, text: str) -> Any:
    try:
        return LessonForm.base_fields[name].clean(text)
    except ValidationError:
        return None
