"""Drafting, freezing and amending a protocol, allocating classrooms, and marking rehearsals."""

import secrets
from collections.abc import Iterable, Mapping
from typing import Any
from unicodedata import normalize

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.calls.actions.system_prompts import pin_for_study
from agents.calls.endpoints import settle_destinations
from agents.calls.system_prompts import accept_wording
from agents.models import ModelPin, ModelProfile, Provider
from classroom import events
from classroom.gate.live import notify_all_screens
from classroom.lessons.actions.runs import close_for_team, close_lesson
from classroom.models import Activity, Classroom, Condition, Lesson, Study, StudySlot, User
from classroom.people.study_rules import awaits_allocation, is_frozen
from core.errors import Conflict, Refusal
from core.text.typed import accept_text
from research.outcomes.selectors import answers_to_earlier_wordings
from research.protocol import drafts, randomisation
from research.protocol.access import lock_study
from research.protocol.drafts import DEFAULT_ALLOWED, Allowed
from research.protocol.events import Kind
from research.protocol.models import Allocation, Protocol, RehearsalMark
from research.protocol.selectors import current, enrolled_classrooms, with_data

MAX_REASON_LENGTH = 2000
MAX_SEED_LENGTH = 100
MAX_MODEL_ID_LENGTH = 200


@transaction.atomic
def draft_model(
    study: Study,
    *,
    provider: str,
    model_id: str,
    temperature: float | None = None,
    system_prompt: str | None = None,
    renew_other_prompts: bool = False,
) -> Protocol:
    """Set the draft's model and, if given, its wording. A draft binds nobody."""
    draft = drafts.working_copy(lock_study(study))
    if provider not in Provider.values:
        raise Refusal(_("A study needs a real model. Choose a provider."))
    if temperature is not None and not 0 <= temperature <= 2:
        raise Refusal(_("A temperature lies between 0 and 2."))
    draft.provider = provider
    draft.model_id = accept_text(model_id, limit=MAX_MODEL_ID_LENGTH).strip()
    draft.temperature = None if temperature is None else float(temperature)
    if system_prompt is not None:
        draft.system_prompt = accept_wording(system_prompt)
    if renew_other_prompts:
        draft.other_prompts = drafts.servers_other_prompts()
    draft.save()
    return draft


@transaction.atomic
def draft_lessons(study: Study, lessons: Iterable[Lesson]) -> Protocol:
    """Set the draft's lesson versions. A lesson keeps its activities from one version to the next."""
    draft = drafts.working_copy(lock_study(study))
    chosen = sorted(set(lessons), key=lambda lesson: (lesson.course_id, lesson.number))
    if len({(lesson.course_id, lesson.number) for lesson in chosen}) < len(chosen):
        raise Refusal(_("Choose only one version of each lesson."))
    kept = {(entry["course"], entry["number"]): entry["activities"] for entry in draft.lessons}
    draft.lessons = [
        drafts.lesson_entry(lesson, kept.get((lesson.course_id, lesson.number), DEFAULT_ALLOWED))
        for lesson in chosen
    ]
    draft.save()
    return draft


@transaction.atomic
def draft_activities(study: Study, grid: Mapping[int | None, Allowed]) -> Protocol:
    """Set what each arm may use, by lesson id. None is the time between lessons."""
    draft = drafts.working_copy(lock_study(study))
    entries = {entry["id"]: entry for entry in draft.lessons}
    for lesson_id, allowed in grid.items():
        names = {name for each in allowed.values() for name in each}
        if unknown := (names - set(Activity.values)) | (set(allowed) - set(Condition.values)):
            raise Refusal(_("There is no arm or activity named “%(name)s”.") % {"name": min(unknown)})
        if lesson_id is None:
            draft.between = drafts.in_order(allowed)
        elif lesson_id in entries:
            entries[lesson_id]["activities"] = drafts.in_order(allowed)
        else:
            raise Conflict(_("This page is out of date. Please reload it and try again."))
    draft.save()
    return draft


@transaction.atomic
def discard_draft(study: Study) -> None:
    lock_study(study).protocols.filter(frozen_at=None).delete()


@transaction.atomic
def freeze(study: Study, *, by: User | None, reason: str = "", digest: str | None = None) -> Protocol:
    """Put the draft in force. After the first time this is an amendment, which needs a reason.

    With `digest`, it refuses a draft that is no longer the one which the caller read.
    """
    protocol, in_force = drafts.working_copy(lock_study(study)), current(study)
    if digest is not None and digest != protocol.digest:
        raise Conflict(_("The draft has changed since you read it. Read it again first."))
    if in_force and in_force.terms == protocol.terms:
        raise Conflict(_("The draft does not differ from the protocol in force."))
    for problem in drafts.problems_of(protocol):
        raise Refusal(problem)
    protocol.reason = _accept_reason(reason, required=in_force is not None)
    protocol.author, protocol.frozen_at = by, timezone.now()
    protocol.save()
    classrooms = _lock_classrooms(study)
    _put_in_force(protocol)
    for classroom in classrooms:
        kind = Kind.PROTOCOL_AMENDED if in_force else Kind.PROTOCOL_FROZEN
        events.record(classroom, kind, by, **_reference(protocol))
        _close_other_lessons(classroom, protocol, by)
        notify_all_screens(classroom)
    return protocol


@transaction.atomic
def randomise(
    study: Study, *, by: User | None, seed: str = "", by_school: bool = False, reason: str = ""
) -> Allocation:
    """Allocate all but the rehearsals. With no seed, one is drawn. Drawing again needs a reason."""
    classrooms = [each for each in _lock_classrooms(lock_study(study)) if not each.is_rehearsal]
    if started := with_data(enrolled_classrooms(study)).first():
        raise Conflict(
            _("%(classroom)s already has data, so it is too late to randomise.") % {"classroom": started}
        )
    if len(classrooms) < len(Condition):
        raise Refusal(_("Randomising needs at least two classrooms that are not rehearsals."))
    if by_school and (lacking := next((each for each in classrooms if each.school is None), None)):
        raise Refusal(_("%(classroom)s has no school to stratify by.") % {"classroom": lacking})
    seed = normalize("NFC", accept_text(seed, limit=MAX_SEED_LENGTH)).strip() or secrets.token_hex(8)
    strata = {each.pk: str(each.school) if by_school else "" for each in classrooms}
    arms = randomisation.allocate(strata, seed, Condition.values)
    allocation = Allocation(
        study=study,
        method=Allocation.Method.RANDOM,
        seed=seed,
        is_stratified=by_school,
        reason=_accept_reason(reason, required=study.allocations.exists()),
        author=by,
    )
    return _apply(allocation, {each: arms[each.pk] for each in classrooms}, strata)


@transaction.atomic
def allocate_by_hand(
    study: Study, arms: Mapping[Classroom, str], *, by: User | None, reason: str = ""
) -> Allocation:
    """Record these classrooms' arms. Changing one that is on record, or frozen, needs a reason."""
    chosen = {each: arms[each] for each in _lock_classrooms(lock_study(study)) if each in arms}
    if len(chosen) < len(arms):
        raise Refusal(_("That classroom is not in this study."))
    if not chosen or not set(chosen.values()) <= set(Condition.values):
        raise Refusal(_("Choose an arm for at least one classroom."))
    # A classroom that awaits allocation has no arm yet, unless it has already run a lesson.
    placed = [each for each in chosen if not awaits_allocation(each) or each.runs.exists()]
    moved = [each for each in placed if each.condition != chosen[each]]
    if started := with_data(study.classrooms.filter(pk__in=[each.pk for each in moved])).first():
        raise Conflict(
            _("%(classroom)s already has data, so its arm cannot change.") % {"classroom": started}
        )
    overrides = any(each.allocated_at for each in chosen) or bool(moved and is_frozen(study.pk))
    allocation = Allocation(
        study=study,
        method=Allocation.Method.HAND,
        reason=_accept_reason(reason, required=overrides),
        author=by,
    )
    return _apply(allocation, chosen, {})


@transaction.atomic
def mark_rehearsal(
    classroom: Classroom, is_rehearsal: bool = True, *, by: User | None, reason: str
) -> RehearsalMark:
    """Leave a classroom out of the results, keeping its records. This is final once it has data."""
    stored = events.lock(classroom)
    if stored.study is None:
        raise Refusal(_("That classroom is not in this study."))
    if stored.is_rehearsal == is_rehearsal:
        raise Conflict(_("Nothing was changed."))
    had_data = with_data(Classroom.objects.filter(pk=stored.pk)).exists()
    if not is_rehearsal and (had_data or answers_to_earlier_wordings(stored).exists()):
        raise Conflict(
            _("A rehearsal that has data stays a rehearsal. Add a new classroom for the real run.")
        )
    mark = stored.rehearsal_marks.create(
        study=stored.study,
        is_rehearsal=is_rehearsal,
        had_data=had_data,
        reason=_accept_reason(reason, required=True),
        author=by,
    )
    classroom.is_rehearsal = is_rehearsal
    classroom.save(update_fields=["is_rehearsal"])
    kind = Kind.REHEARSAL_MARKED if is_rehearsal else Kind.REHEARSAL_UNMARKED
    events.record(classroom, kind, by, mark=mark.pk, had_data=had_data)
    return mark


def profile_of(protocol: Protocol) -> ModelProfile:
    """The `ModelProfile` for the protocol's model, created if it is new."""
    return ModelProfile.objects.get_or_create(
        provider=protocol.provider, model_id=protocol.model_id, temperature=protocol.temperature
    )[0]


def _lock_classrooms(study: Study) -> list[Classroom]:
    return [events.lock(classroom) for classroom in study.classrooms.order_by("pk")]


def _accept_reason(reason: str, *, required: bool) -> str:
    if_empty = _("Give the reason for this change. It goes on the study's record.") if required else None
    return accept_text(reason, limit=MAX_REASON_LENGTH, if_empty=if_empty).strip()


def _reference(protocol: Protocol) -> dict[str, Any]:
    return {"protocol": protocol.pk, "version": protocol.version, "digest": protocol.digest}


def _put_in_force(protocol: Protocol) -> None:
    """Write the protocol's model, prompts and activities into the tables that other apps enforce."""
    study = protocol.study
    ModelPin.objects.update_or_create(study=study, defaults={"profile": profile_of(protocol)})
    settle_destinations(ModelPin.objects.filter(study=study))
    for purpose, text in protocol.prompts.items():
        pin_for_study(study, purpose, text, by=protocol.author)
    study.slots.all().delete()
    study.slots.create(activities=protocol.between)
    StudySlot.objects.bulk_create(
        StudySlot(study=study, lesson_id=entry["id"], activities=entry["activities"])
        for entry in protocol.lessons
    )


def _close_other_lessons(classroom: Classroom, protocol: Protocol, by: User | None) -> None:
    others = classroom.runs.exclude(lesson__in=[entry["id"] for entry in protocol.lessons])
    if others.filter(closed_at=None).exists():
        close_lesson(classroom, by=by)
    for team in classroom.teams.filter(submissions__is_reopened=True, submissions__run__in=others):
        close_for_team(team, by=by)


def _apply(allocation: Allocation, arms: Mapping[Classroom, str], strata: Mapping[int, str]) -> Allocation:
    allocation.assignments = [
        {"classroom": each.pk, "name": each.name, "stratum": strata.get(each.pk, ""), "arm": arm}
        for each, arm in arms.items()
    ]
    allocation.save()
    # A classroom that joined after the freeze learns here which protocol it joined.
    protocol = current(allocation.study)
    for classroom, arm in arms.items():
        classroom.condition, classroom.allocated_at = arm, allocation.created_at
        classroom.save(update_fields=["condition", "allocated_at"])
        events.record(
            classroom,
            Kind.CLASSROOM_ALLOCATED,
            allocation.author,
            allocation=allocation.pk,
            method=allocation.method,
            condition=arm,
            **(_reference(protocol) if protocol else {}),
        )
        notify_all_screens(classroom)
    return allocation
