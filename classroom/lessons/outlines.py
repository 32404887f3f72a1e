"""A course as TOML text: what ships in `courses/`, and what a teacher's course file holds.

A lesson's keys are the model's editable fields, so a new field travels without a change here.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from classroom.models import Course, Lesson
from core.errors import Refusal
from core.tables.errors import excerpt
from core.text.typed import accept_text

FORMAT = 1
MAX_LESSONS = 200
LARGEST_NUMBER = 32767  # PostgreSQL's small integer. SQLite would take any.

_TITLES = {each.name: each for each in Course._meta.fields if each.name in {"title_ko", "title_en"}}
_FIELDS = {
    each.name: each for each in Lesson._meta.fields if each.editable and each.name not in {"id", "course"}
}
# No key of ours has a dot, and tomllib's time and memory grow with the square of a key's parts.
_ENDLESS_KEY = re.compile(
    r"""^[ \t\[]*(?:(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*\.[ \t]*){50}""", re.MULTILINE | re.ASCII
)


class Entry(NamedTuple):
    """A lesson, which need not be saved, and the file names of its documents."""

    lesson: Lesson
    documents: list[str]

    @property
    def fields(self) -> dict[str, Any]:
        return {name: getattr(self.lesson, name) for name in _FIELDS}


class Outline(NamedTuple):
    title_ko: str
    title_en: str
    entries: list[Entry]


def write_outline(outline: Outline) -> str:
    import tomlkit  # Every process loads this module, and few of them write.

    def readable(value: Any) -> Any:
        if isinstance(value, str) and re.search("[\r\n]", value):
            return tomlkit.string(re.sub("\r\n?", "\n", value), multiline=True)
        if isinstance(value, list) and value:
            lines = tomlkit.array().multiline(True)
            lines.extend(value)
            return lines
        return value

    tables = [{**entry.fields, "documents": entry.documents} for entry in outline.entries]
    lessons = [
        {key: readable(value) for key, value in table.items() if value is not None} for table in tables
    ]
    titles = {"title_ko": outline.title_ko, "title_en": outline.title_en}
    return "# TutorGate 과정 · A TutorGate course\n" + tomlkit.dumps(
        {"format": FORMAT, **titles, "lessons": lessons}
    )


def read_outline(text: str) -> Outline:
    """Check each value by itself. Whether a lesson's values go together is for `problems_of` to say."""
    table = _parse(text)
    with _naming("format"):
        if (format_number := _number(table.pop("format"))) > FORMAT:
            message = _("The file has format %(number)d, from a newer TutorGate. Update to load it.")
            raise Refusal(message % {"number": format_number})
    lessons = table.pop("lessons", [])
    titles = {"title_en": "", **_read_fields(table, _TITLES)}
    with _naming("lessons"):
        if not (isinstance(lessons, list) and all(isinstance(each, dict) for each in lessons)):
            raise Refusal(_("Begin each lesson with the line [[lessons]]."))
        if len(lessons) > MAX_LESSONS:
            raise Refusal(_("A course file holds at most %(limit)d lessons.") % {"limit": MAX_LESSONS})
    entries = [_read_lesson(each, place) for place, each in enumerate(lessons, start=1)]
    return Outline(**titles, entries=sorted(entries, key=lambda entry: entry.lesson.number))


def problem_in(number: int, key: str, problem: object) -> Refusal:
    message = _("Lesson %(number)d, “%(key)s”: %(problem)s")
    return Refusal(message % {"number": number, "key": excerpt(key), "problem": problem})


@contextmanager
def _naming(key: str, lesson_number: int | None = None) -> Iterator[None]:
    """Say where in the file a problem is."""
    try:
        yield
    except (Refusal, ValidationError) as error:
        problem = " ".join(error.messages) if isinstance(error, ValidationError) else error
        if lesson_number:
            raise problem_in(lesson_number, key, problem) from None
        raise Refusal(f"“{excerpt(key)}”: {problem}") from None


def _parse(text: str) -> dict[str, Any]:
    text = re.sub("\r\n?", "\n", text).replace("\xa0", " ")  # Text pasted from a mail has no-break spaces.
    not_a_course = Refusal(_("This is not a course file. A course's text begins with the line: format = 1"))
    if _ENDLESS_KEY.search(text):
        raise not_a_course
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise (_syntax_error(text, error) if "format" in text else not_a_course) from None
    except (RecursionError, ValueError):  # Brackets or digits without end
        raise not_a_course from None
    if "format" not in table:
        raise not_a_course
    return table


def _syntax_error(text: str, error: tomllib.TOMLDecodeError) -> Refusal:
    lines = text.rstrip().split("\n")
    named = re.search(r"at line (\d+), column \d+\)$", str(error))
    number = min(int(named[1]), len(lines)) if named else len(lines)
    message = _(
        "Line %(number)d of the course cannot be read: %(line)s ← Check that its quotation marks are "
        "straight, that they and its brackets are closed, and that its key is not there twice."
    )
    return Refusal(message % {"number": number, "line": excerpt(lines[number - 1])})


def _read_lesson(table: dict[str, Any], place: int) -> Entry:
    with _naming("number", place):
        number = _number(table.get("number"))
    with _naming("version", number):
        version = _number(table.pop("version", 1))
    with _naming("documents", number):
        documents = _file_names(table.pop("documents", []))
    fields = _read_fields(table, _FIELDS, number)
    return Entry(Lesson(version=version, uses_documents=bool(documents), **fields), documents)


def _read_fields(
    table: dict[str, Any], fields: dict[str, models.Field], lesson_number: int | None = None
) -> dict[str, Any]:
    required = [name for name, field in fields.items() if not (field.blank or field.has_default())]
    values = {}
    for key in dict.fromkeys([*table, *required]):
        with _naming(key, lesson_number):
            if key not in fields:
                raise Refusal(_("TutorGate does not know this key. Check its spelling, or delete it."))
            if key not in table:
                raise Refusal(_("This key is missing."))
            values[key] = fields[key].clean(_typed(table[key], fields[key]), None)
    return values


def _typed(value: Any, field: models.Field) -> Any:
    """Django would make do with a value of the wrong type, and store the list [1] as the text "[1]"."""
    if isinstance(field, models.JSONField):
        return _phrases(value)
    if isinstance(field, models.IntegerField):
        return _number(value)
    if isinstance(field, models.BooleanField):
        if not isinstance(value, bool):
            raise Refusal(_("Write true or false, without quotation marks."))
        return value
    if field.choices:
        if value not in (choices := [choice for choice, _label in field.flatchoices]):
            raise Refusal(_("Write one of these: %(choices)s.") % {"choices": ", ".join(choices)})
        return value
    return _text(value, limit=field.max_length)


def _number(value: Any) -> int:
    if type(value) is not int or not 1 <= value <= LARGEST_NUMBER:
        message = _("Write a whole number from 1 to %(limit)d, without quotation marks.")
        raise Refusal(message % {"limit": LARGEST_NUMBER})
    return value


def _text(value: Any, *, limit: int | None = None) -> str:
    if not isinstance(value, str):
        raise Refusal(_("Write text, in quotation marks."))
    text = unicodedata.normalize("NFC", value).strip()
    return accept_text(text, limit=limit or len(text))


def _phrases(value: Any) -> list[list[str]]:
    """[Korean, English] pairs. The Korean may stand alone."""
    misshapen = Refusal(_('Write a list such as [["목적", "Purpose"], ["대상", ""]], with the Korean first.'))
    if not isinstance(value, list):
        raise misshapen
    phrases = []
    for phrase in value:
        texts = [" ".join(_text(each).split()) for each in (phrase if isinstance(phrase, list) else [phrase])]
        if len(texts) not in {1, 2} or not texts[0]:
            raise misshapen
        phrases.append([*texts, ""][:2])
    return phrases


def _file_names(value: Any) -> list[str]:
    if isinstance(value, list):
        names = [_text(each, limit=255) for each in value]
        if not any(re.search(r"^\.*$|[/\\]", name) for name in names):
            return list(dict.fromkeys(names))
    raise Refusal(_('Write a list of file names without folders, such as ["story.pdf"].'))
