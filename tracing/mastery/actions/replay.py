"""Mastery worked out afresh from whole histories."""

from django.db.models import QuerySet

from classroom.models import Classroom, Learner
from tracing.attempts import bulk
from tracing.bkt.levels import Track
from tracing.mastery.live import notify_learners
from tracing.mastery.models import STALE
from tracing.mastery.selectors import learners_behind, masteries_in_use
from tracing.mastery.tracks import Tracks, in_chunks, tracks_from
from tracing.models import Mastery, ModelVersion, StoredCurves
from tracing.versions.actions.choices import version_in_use
from tracing.versions.actions.offers import request_review
from tracing.versions.histories import rows_of, running_model

_KEY = ["version_id", "learner_id", "concept_id"]


def replay(version: ModelVersion, learner_ids: list[int]) -> None:
    """Part of a transaction that has locked these learners."""
    _store(version, learner_ids, tracks_from(rows_of(learner_ids), version, running_model(version)))


def catch_up(version: ModelVersion, classroom: Classroom) -> bool:
    """Replay the learners whose mastery is behind their attempts, and say whether there were any."""
    if not (behind := learners_behind(version, classroom)):
        return False
    model = running_model(version)
    for learner_ids in in_chunks(behind):
        # The model runs outside the write lock, so the answers are read again to see that they still stand.
        rows = list(rows_of(learner_ids))
        tracks = tracks_from(rows, version, model)
        with bulk.short_transaction():
            lock_learners(learner_ids)
            if (now := list(rows_of(learner_ids))) != rows:
                tracks = tracks_from(now, version, model)
            _store(version, learner_ids, tracks)
    return True


def catch_up_classroom(classroom: Classroom) -> None:
    if catch_up(version_in_use(classroom), classroom):
        notify_learners(classroom)


def replay_stale_mastery() -> None:
    """After a migration, so that nothing shows a level by an earlier release's rules."""
    stale = masteries_in_use().filter(recent=STALE).values("learner__classroom")
    for classroom in Classroom.objects.filter(pk__in=stale):
        version = version_in_use(classroom)
        catch_up(version, classroom)
        request_review(version.curriculum)


def forget_mastery(learners: QuerySet[Learner]) -> None:
    """For learners who are losing answers. The next `catch_up` replays those who have any left."""
    lock_learners(list(learners.values_list("pk", flat=True)))
    for derived in (Mastery, StoredCurves):
        derived.objects.filter(learner__in=learners).delete()


def lock_learners(learner_ids: list[int]) -> None:
    """Keep a replay and a new answer from overwriting each other's mastery."""
    learners = Learner.objects.filter(pk__in=learner_ids).order_by("pk")
    list(learners.select_for_update(no_key=True).values_list("pk"))


def _store(version: ModelVersion, learner_ids: list[int], tracks: Tracks) -> None:
    stored = version.masteries.filter(learner__in=learner_ids).values_list("pk", "learner", "concept")
    Mastery.objects.filter(pk__in=[pk for pk, *pair in stored if tuple(pair) not in tracks]).delete()
    rows = [(version.pk, *pair, *track) for pair, track in tracks.items()]
    bulk.insert(Mastery, [*_KEY, *Track._fields], rows, replacing=_KEY)
