"""Requesting, building, handing out and discarding a study's archives."""

import shutil
from functools import partial
from pathlib import Path
from typing import BinaryIO

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from classroom.models import Study, User
from classroom.safety.actions.backlog import screen_backlog
from core.errors import Conflict, Forbidden
from core.jobs import Lane, Lease, enqueue
from research.export.archive import Built, build_archive
from research.export.models import Archive
from research.export.selectors import is_outdated
from research.protocol.access import studies_of

EXPORT_JOB = "research.export"


@transaction.atomic
def request_export(study: Study, *, by: User) -> Archive:
    """Asking again while an archive is being built gives that one."""
    _check_access(study, by)
    archive, is_new = study.archives.get_or_create(
        status=Archive.Status.BUILDING, defaults={"requested_by": by}
    )
    if is_new:
        enqueue(EXPORT_JOB, Lane.HEAVY, {"archive": archive.pk, "language": translation.get_language()})
    return archive


def build_requested(archive: Archive, lease: Lease) -> None:
    def report(progress: float) -> None:
        Archive.objects.filter(pk=archive.pk).update(progress=progress)

    _delete_files(archive)
    archive.folder.mkdir(parents=True)
    screen_backlog()
    while True:
        built = build_archive(archive.study, archive.path, report)
        with transaction.atomic():
            _describe(archive, built)
            # Someone may have withdrawn since the data was read.
            if not is_outdated(archive):
                lease.finish()
                archive.status = Archive.Status.READY
                archive.save()
                return


def fail_export(archive: Archive, problem: str) -> None:
    archive.status, archive.problem = Archive.Status.FAILED, problem
    archive.save(update_fields=["status", "problem"])
    _delete_files(archive)


def export_to_file(study: Study, path: Path) -> Built:
    """The file is the caller's to look after. The study's page only lists that it was made."""
    screen_backlog()
    built = build_archive(study, path)
    archive = Archive(study=study, status=Archive.Status.SAVED)
    _describe(archive, built)
    archive.save()
    return built


def open_for_download(archive: Archive, *, by: User) -> BinaryIO:
    _check_access(archive.study, by)
    discard_outdated_archives(archive.study)
    archive.refresh_from_db()
    if archive.status == Archive.Status.DISCARDED:
        raise Conflict(
            _("Consent was withdrawn, or text was erased or flagged, after this export. Make a new one.")
        )
    if archive.status != Archive.Status.READY or not archive.path.exists():
        raise Conflict(_("This export has no file to download."))
    archive.downloads.create(user=by)
    return archive.path.open("rb")


def discard_outdated_archives(study: Study) -> None:
    """Delete the stored files that hold something since withdrawn or erased."""
    for archive in study.archives.filter(status=Archive.Status.READY):
        if is_outdated(archive):
            Archive.objects.filter(pk=archive.pk).update(status=Archive.Status.DISCARDED)
            transaction.on_commit(partial(_delete_files, archive))


def _delete_files(archive: Archive) -> None:
    if archive.folder.exists():
        shutil.rmtree(archive.folder)


def _describe(archive: Archive, built: Built) -> None:
    archive.size, archive.sha256, archive.progress = built.size, built.sha256, 1
    archive.learners = built.learners
    archive.chain_heads = [head._asdict() for head in built.chain_heads]


def _check_access(study: Study, user: User) -> None:
    if not studies_of(user).filter(pk=study.pk).exists():
        raise Forbidden(_("Only the study's researchers can export its data."))
