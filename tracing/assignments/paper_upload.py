"""The page on which a paper test's marks come from a file."""

from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from classroom.models import Classroom
from classroom.people.access import teacher_required, user_of
from core.uploads import FileForm, Preview, Sample, dry_run, upload_page
from tracing.assignments.actions.paper import as_mark
from tracing.assignments.actions.paper_files import MarksReport, grid_rows, import_marks


@teacher_required
def upload_marks(request: HttpRequest, classroom: Classroom, quiz_id: int) -> HttpResponse:
    quiz = get_object_or_404(classroom.quizzes.exclude(taken_on=None), pk=quiz_id)

    def run(cleaned: dict[str, Any]) -> MarksReport:
        return import_marks(quiz, cleaned["file"].data, file_name=cleaned["file"].name, by=user_of(request))

    def preview(cleaned: dict[str, Any]) -> Preview:
        with dry_run():
            report = run(cleaned)
        marks = [[learner.code, *map(as_mark, given)] for learner, given in report.marks.items()]
        concepts = [(question.number, concept or "") for question, concept in report.concepts.items()]
        samples = [
            Sample([_("Learner"), *(number for number, _concept in concepts)], marks, len(marks)),
            Sample(["#", _("concept")], concepts, len(concepts), caption=_("Concepts")),
        ]
        return Preview([report.summary()], samples, report.ignored)

    def save(cleaned: dict[str, Any]) -> HttpResponse:
        messages.success(request, run(cleaned).summary())
        return redirect("quizzes:grid", classroom.pk, quiz.pk)

    hint = _(
        "A row for each learner, with O or X for each question. An empty cell changes nothing. "
        "The “concept” row gives each question's concept, by id or name."
    )
    return upload_page(
        admin.site.get_model_admin(Classroom),
        request,
        FileForm(request.POST or None, request.FILES or None, help_text=hint),
        title=_("Import marks from a file"),
        examples={quiz.title: grid_rows(quiz)},
        preview=preview,
        save=save,
    )
