"""What the upload page shows of a file of answers before it is queued."""

from collections.abc import Sequence

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from classroom.models import Classroom
from core.tables import Column, read_table
from core.uploads import Preview, Sample, Upload, ignored_headings
from knowledge.labels import LabelIndex
from knowledge.selectors import curriculum_of, former_labels_of
from tracing.actions.imports import preview_attempts, read_for
from tracing.attempt_files import AttemptRow, Layout, assistments, datashop, plain
from tracing.duplicates import Content, without_duplicates

# The other layouts have no fixed columns, and warn of what they leave out.
COLUMNS: dict[Layout, Sequence[Column]] = {
    Layout.PLAIN: plain.COLUMNS,
    Layout.INTERACTIONS: plain.COLUMNS,
    Layout.ASSISTMENTS: assistments.COLUMNS,
    Layout.DATASHOP: datashop.COLUMNS,
}


def attempts_preview(classroom: Classroom, file: Upload) -> Preview:
    found = preview_attempts(file.data, file_name=file.name, classroom=classroom)
    counts = _(
        "Answers: %(answers)d. Learners: %(learners)d. Concepts: %(concepts)d. "
        "Rows skipped for having no concept: %(skipped)d."
    )
    if found.is_whole_file:
        new = _count_new(classroom, file)
        overlap = _("Answers: %(new)d new, %(old)d already there.") % {"new": new, "old": found.answers - new}
    else:
        overlap = _("Answers that the classroom already has are not added again.")
    columns = next((each for layout, each in COLUMNS.items() if layout.label == found.layout), None)
    headings = [capfirst(each) for each in (_("Learner"), _("concept"), "O/X", _("item"), _("time"))]
    return Preview(
        [_("Layout: %(layout)s") % vars(found), counts % vars(found), overlap],
        [Sample(headings, (_cells(row, classroom) for row in found.rows), found.answers)],
        ignored_headings(read_table(file.data, columns)) if columns else (),
        found.warnings,
    )


def _cells(row: AttemptRow, classroom: Classroom) -> list[str]:
    time = f"{row.time.astimezone(classroom.zone):%Y-%m-%d %H:%M:%S}" if row.time else ""
    return [row.student, row.skill, "XO"[row.correct], row.item, time]


def _count_new(classroom: Classroom, upload: Upload) -> int:
    """Without the write lock: a learner or a concept that does not exist yet gets the id 0."""
    file = read_for(classroom, upload.data, name=upload.name)
    learners = dict(classroom.learners.values_list("code", "pk"))
    stored = curriculum_of(classroom).concepts.order_by("code")
    graph, placeholders = (LabelIndex(stored.filter(is_placeholder=each)) for each in (False, True))
    former = former_labels_of(classroom)
    concepts = {
        label: fits[0].pk
        for label in file.skills
        if (fits := graph.find(label) or former.get(label) or placeholders.find(label))
    }
    contents = [
        Content(learners.get(row.student, 0), concepts.get(row.skill, 0), row.correct, row.item, row.time)
        for row in file.rows
    ]
    return len(without_duplicates(classroom, contents))
