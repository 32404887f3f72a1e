"""What the upload page shows of a file of answers before it is queued."""

from collections.abc import Sequence

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from classroom.models import Classroom
from classroom.people.learner_codes import name_new_learners
from core.tables import Column, read_table
from core.uploads import Preview, Sample, Upload, ignored_headings
from knowledge.models import Curriculum
from tracing.attempts.files import AttemptRow, Layout, assistments, datashop, plain
from tracing.attempts.preview import preview_attempts

# The other layouts have no fixed columns, and warn of what they leave out.
COLUMNS: dict[Layout, Sequence[Column]] = {
    Layout.PLAIN: plain.COLUMNS,
    Layout.INTERACTIONS: plain.COLUMNS,
    Layout.ASSISTMENTS: assistments.COLUMNS,
    Layout.DATASHOP: datashop.COLUMNS,
}


def attempts_preview(classroom: Classroom, file: Upload, curriculum: Curriculum | None) -> Preview:
    found = preview_attempts(file.data, file_name=file.name, classroom=classroom, curriculum=curriculum)
    counts = _(
        "Answers: %(answers)d. Learners: %(learners)d. Concepts: %(concepts)d. "
        "Rows skipped for having no concept: %(skipped)d."
    )
    if (new := found.new) is not None:
        overlap = _("Answers: %(new)d new, %(old)d already there.") % {"new": new, "old": found.answers - new}
    else:
        overlap = _("Answers that the classroom already has are not added again.")
    summary = [_("Layout: %(layout)s") % {"layout": found.layout.label}, counts % vars(found), overlap]
    if found.new_learners:
        summary.append(name_new_learners(found.new_learners))
    columns = COLUMNS.get(found.layout)
    headings = [capfirst(each) for each in (_("Learner"), _("concept"), "O/X", _("item"), _("time"))]
    return Preview(
        summary,
        [Sample(headings, (_cells(row, classroom) for row in found.rows), found.answers)],
        ignored_headings(read_table(file.data, columns)) if columns else (),
        found.warnings,
    )


def _cells(row: AttemptRow, classroom: Classroom) -> list[str]:
    time = f"{row.time.astimezone(classroom.zone):%Y-%m-%d %H:%M:%S}" if row.time else ""
    return [row.student, row.skill, "XO"[row.correct], row.item, time]
