from django.db.models import Prefetch, QuerySet

from classroom.events import Kind
from classroom.models import Event, Study
from research.consent.events import Kind as ConsentKind
from research.consent.selectors import exportable_learners
from research.export.models import Archive, ArchiveDownload

_OUTDATING = [
    Kind.TEXT_REDACTED,
    Kind.FLAG_RESTORED,
    Kind.OLD_TEXT_FLAGGED,
    ConsentKind.TEAM_RULE_CHOSEN,
    ConsentKind.ERASURE_REQUESTED,
]


def archives_of(study: Study) -> QuerySet[Archive]:
    downloads = Prefetch("downloads", ArchiveDownload.objects.select_related("user").order_by("pk"))
    return study.archives.select_related("requested_by").prefetch_related(downloads).order_by("-pk")


def is_outdated(archive: Archive) -> bool:
    """Whether the archive may hold data that has since been withdrawn or erased.

    This reads the consent records and the event log, so it works however the change was made.
    """
    consenting = set(exportable_learners(archive.study).values_list("pk", flat=True))
    return not consenting.issuperset(archive.learners) or any(
        Event.objects.filter(
            classroom=head["classroom_id"], serial__gt=head["serial"], kind__in=_OUTDATING
        ).exists()
        for head in archive.chain_heads
    )
