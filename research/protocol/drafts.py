"""What goes into a draft, and what is wrong or unwise in one. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.utils.translation import gettext as _

from agents.calls.aliases import model_id_problem
from agents.calls.profiles import profile_for
from agents.calls.system_prompts import current_system_prompt
from agents.models import Provider, Purpose
from classroom.models import Activity, Condition, Lesson, Mode, Phrase, Study
from classroom.people.study_rules import unsuited_to_studies
from research.protocol.changes import LESSON_FIELDS, lesson_label
from research.protocol.models import Protocol
from research.protocol.selectors import current, draft_of

# For each arm, the activities that it may use.
Allowed = Mapping[str, Iterable[str]]

# Feedback and the library put a model's words before pupils, so a study must ask for them.
DEFAULT_ALLOWED: Allowed = {arm: [Activity.PRACTICE, Activity.CALCULATORS] for arm in Condition.values}
OTHER_PURPOSES = [Purpose.DIAGNOSIS, Purpose.FEEDBACK, Purpose.LIBRARY_ANSWER]


def working_copy(study: Study) -> Protocol:
    """The saved draft or else an unsaved one, from the protocol in force or the server's settings."""
    if draft := draft_of(study):
        draft.lessons = _copied_afresh(draft.lessons)
        return draft
    if in_force := current(study):
        return Protocol(study=study, version=in_force.version + 1, **in_force.terms)
    profile = profile_for(None, study=study)
    return Protocol(
        study=study,
        version=1,
        provider=profile.provider,
        model_id=profile.model_id,
        temperature=profile.temperature if profile.provider == Provider.OPENAI else None,
        system_prompt=current_system_prompt(Purpose.LESSON_ANSWER).text,
        other_prompts=servers_other_prompts(),
        between=in_order(DEFAULT_ALLOWED),
    )


def servers_other_prompts() -> dict[str, str]:
    return {purpose.value: current_system_prompt(purpose).text for purpose in OTHER_PURPOSES}


def in_order(allowed: Allowed) -> dict[str, list[str]]:
    """The allowed activities in a fixed order, so that equal protocols have equal digests."""
    chosen = {arm: set(allowed.get(arm, ())) for arm in Condition.values}
    return {arm: [name for name in Activity.values if name in names] for arm, names in chosen.items()}


def lesson_entry(lesson: Lesson, allowed: Allowed) -> dict[str, Any]:
    identity = {"id": lesson.pk, "course": lesson.course_id, "number": lesson.number}
    content = {name: getattr(lesson, name) for name in LESSON_FIELDS}
    return {**identity, **content, "activities": in_order(allowed)}


def problems_of(protocol: Protocol) -> Iterator[str]:
    """What keeps it from being frozen."""
    if protocol.provider == Provider.NULL:
        yield _("A study needs a real model. Choose a provider.")
    if problem := model_id_problem(protocol.model_id, protocol.provider):
        yield problem
    if protocol.provider == Provider.ANTHROPIC and protocol.temperature is not None:
        yield _("No temperature is sent to Anthropic, so leave it empty.")
    if not protocol.lessons:
        yield _("Choose at least one lesson.")
    for chosen in Lesson.objects.filter(pk__in=[entry["id"] for entry in protocol.lessons]):
        if not chosen.suits_a_study:
            yield unsuited_to_studies(chosen)
        elif chosen.treatment_mode == Mode.LOOP and not chosen.tags:
            yield _("“%(lesson)s” has no tags, and a study's returns need them.") % {"lesson": chosen}
    numbers = {(lesson["course"], lesson["number"]) for lesson in protocol.lessons}
    for lesson in protocol.lessons:
        retraces = Mode.RETRACE in {lesson["treatment_mode"], lesson["control_mode"]}
        if retraces and (lesson["course"], lesson["looks_back_at"]) not in numbers:
            text = _("“%(lesson)s” looks back at lesson %(number)s, which is not in the protocol.")
            yield text % {"lesson": lesson_label(lesson), "number": lesson["looks_back_at"]}


def warnings_of(protocol: Protocol) -> Iterator[str]:
    """Warnings about choices that may be intended, but that a researcher should see before freezing."""
    lessons_by_tags = defaultdict(list)
    for lesson in protocol.lessons:
        if lesson["tags"]:
            lessons_by_tags[frozenset(tag[0] for tag in lesson["tags"])].append(lesson)
    if len(lessons_by_tags) > 1:
        sets = " ".join(_tag_set(lessons) for lessons in lessons_by_tags.values())
        text = _("Tag sets differ between lessons, so a test scored on one will not match the others.")
        yield f"{text} {sets}"
    grids = [protocol.between, *(lesson["activities"] for lesson in protocol.lessons)]
    if any(grid[Condition.TREATMENT] != grid[Condition.CONTROL] for grid in grids):
        yield _("The arms may use different activities, which makes those part of the treatment.")


def _tag_set(lessons: list[dict[str, Any]]) -> str:
    return _("Lesson %(numbers)s: %(tags)s.") % {
        "numbers": ", ".join(str(lesson["number"]) for lesson in lessons),
        "tags": ", ".join(str(Phrase(*tag)) for tag in lessons[0]["tags"]),
    }


def _copied_afresh(entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Copy the lessons again, as a lesson version can be edited or deleted until it is frozen or run."""
    lessons = Lesson.objects.in_bulk([entry["id"] for entry in entries])
    kept = (entry for entry in entries if entry["id"] in lessons)
    return [lesson_entry(lessons[entry["id"]], entry["activities"]) for entry in kept]
