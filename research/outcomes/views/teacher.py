from http import HTTPStatus
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.formats import localize
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_safe

from classroom.models import Classroom
from classroom.people.access import teacher_action, teacher_required, user_of
from classroom.safety.selectors import unseen_alerts
from core.errors import Refusal
from core.live import render_live
from core.uploads import Preview, Sample, Undoable, dry_run, upload_page
from core.uploads.blanks import template_response
from core.web.http import done
from research.outcomes.actions import answers, importing, sittings
from research.outcomes.forms import PaperFileForm
from research.outcomes.models import Form, Sitting
from research.outcomes.selectors import (
    begun_post_test,
    is_too_early_for_post_test,
    progress_of,
    question_numbers,
    sittings_of,
    standing_answers,
    study_test_of,
)


@require_safe
@teacher_required
def home(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    def context() -> dict[str, Any]:
        test = study_test_of(classroom)
        phases = progress_of(test, classroom) if test else []
        return {
            "classroom": classroom,
            "phases": phases,
            "post_test_has_begun": begun_post_test(classroom) is not None,
            "is_too_early": is_too_early_for_post_test(classroom),
            "alerts": unseen_alerts(classroom),
        }

    return render_live(
        request,
        topic=classroom.topic,
        socket=f"/live/desk/{classroom.pk}/",
        page="tracing/base.html",
        fragment="research/outcomes/sittings.html",
        context=context,
        loaded=[classroom],
        page_context=lambda: {**admin.site.each_context(request), "title": _("Pre- and post-tests")},
    )


@teacher_action
def open_sitting(request: HttpRequest, classroom: Classroom, phase: str) -> HttpResponse:
    sittings.open_sitting(classroom, phase, by=user_of(request))
    return done(request, "sittings:home", classroom.pk)


@teacher_action
def close_sitting(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    sittings.close_sitting(classroom, by=user_of(request))
    return done(request, "sittings:home", classroom.pk)


@teacher_action
def take_back(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    sittings.take_back_post_test(classroom, by=user_of(request))
    return done(request, "sittings:home", classroom.pk)


@teacher_action
def prepare_paper(request: HttpRequest, classroom: Classroom, phase: str) -> HttpResponse:
    sittings.prepare_sitting(classroom, phase)
    return done(request, "sittings:home", classroom.pk)


@require_safe
@teacher_required
def sheets(request: HttpRequest, classroom: Classroom, phase: str) -> HttpResponse:
    """A sheet for each learner, with her code and her form."""
    sitting = _sitting(classroom, phase)
    forms = sittings.assign_forms(sitting)
    questions = {form: list(sitting.test.questions.filter(form=form)) for form in Form.values}
    papers = [(each, forms[each.pk], questions[forms[each.pk]]) for each in classroom.learners.all()]
    context = {"classroom": classroom, "sitting": sitting, "papers": papers}
    return render(request, "research/outcomes/sheets.html", context)


@teacher_required
def paper(request: HttpRequest, classroom: Classroom, phase: str, learner_id: int) -> HttpResponse:
    """One learner's answers: to read, and to type in from her sheet."""
    sitting, learner = _sitting(classroom, phase), get_object_or_404(classroom.learners, pk=learner_id)
    # She may have been handed a neighbour's form, which can stand if it is the first that she answered.
    may_swap = not learner.test_answers.filter(sitting__test=sitting.test, replaced_at=None).exists()
    form = sittings.assign_forms(sitting)[learner.pk]
    if request.GET.get("form") in Form.values and (may_swap or request.method == "POST"):
        form = request.GET["form"]
    stored = {answer.question_id: answer for answer in standing_answers(sitting).filter(learner=learner)}
    questions = sitting.test.questions.filter(form=form)
    typed = {question.number: request.POST.get(f"q{question.number}", "") for question in questions}
    refusal = None
    if request.method == "POST":
        try:
            answers.enter_paper(sitting, learner, typed, by=user_of(request), form=form)
        except Refusal as error:
            refusal = error
        else:
            if following := classroom.learners.filter(sort_key__gt=learner.sort_key).first():
                return redirect("sittings:paper", classroom.pk, phase, following.pk)
            return redirect("sittings:home", classroom.pk)
    context = {
        **admin.site.each_context(request),
        "title": str(sitting),
        "classroom": classroom,
        "sitting": sitting,
        "learner": learner,
        "form": form,
        "other_form": Form(form).other if may_swap else None,
        "rows": [(question, stored.get(question.pk), typed[question.number]) for question in questions],
        "alerts": unseen_alerts(classroom),
        "refusal": refusal,
    }
    status = refusal.status if refusal else HTTPStatus.OK
    return render(request, "research/outcomes/paper.html", context, status=status)


@teacher_action
def erase(request: HttpRequest, classroom: Classroom, phase: str, answer_id: int) -> HttpResponse:
    answer = get_object_or_404(_sitting(classroom, phase).answers, pk=answer_id)
    answers.erase_answer(answer, by=user_of(request))
    return redirect("sittings:paper", classroom.pk, phase, answer.learner_id)


@require_safe
@teacher_required
def blank_table(request: HttpRequest, classroom: Classroom, phase: str) -> HttpResponse:
    sitting = _sitting(classroom, phase)
    return template_response(f"{sitting.phase}-test", _blank_rows(sitting), "csv")


@teacher_required
def import_paper(request: HttpRequest, classroom: Classroom, phase: str) -> HttpResponse:
    sitting = _sitting(classroom, phase)

    def preview(cleaned: dict[str, Any]) -> Preview:
        file = cleaned["file"]
        with dry_run():
            report = importing.import_sheets(sitting, file.data, by=user_of(request), name=file.name)
            forms = sittings.assign_forms(sitting)
        headings = [_("Learner"), _("Form"), *question_numbers(sitting.test), _("On saving")]
        rows = [[each.learner, forms[each.learner.pk], *each.texts, _change(each)] for each in report.sheets]
        summary = _("New or corrected: %(answers)d answers of %(learners)d learners.")
        return Preview(
            [summary % report.totals()._asdict()], [Sample(headings, rows, len(rows))], report.ignored
        )

    def save(cleaned: dict[str, Any]) -> HttpResponse:
        file = cleaned["file"]
        imported = importing.import_paper(sitting, file.data, by=user_of(request), name=file.name)
        messages.success(
            request, _("Stored %(answers)d answers of %(learners)d learners.") % imported._asdict()
        )
        return redirect("sittings:home", classroom.pk)

    return upload_page(
        admin.site.get_model_admin(Classroom),
        request,
        PaperFileForm(request.POST, request.FILES) if request.method == "POST" else PaperFileForm(),
        title=_("Import answers on paper"),
        examples={str(sitting): _blank_rows(sitting)},
        preview=preview,
        save=save,
        undoable=_undoable(request, sitting),
    )


def _undoable(request: HttpRequest, sitting: Sitting) -> list[Undoable]:
    if not (latest := importing.latest_import(sitting)):
        return []
    summary = _("%(time)s. Answers stored: %(count)d.") % {
        "time": localize(latest.created_at.astimezone(sitting.classroom.zone)),
        "count": len(latest.data["answers"]),
    }
    consequence = _(
        "The file's answers are erased, and those that they corrected count again. "
        "What you have typed since stays."
    )
    by = user_of(request)
    return [Undoable(latest.pk, summary, consequence, lambda: importing.undo_import(sitting, latest, by=by))]


def _sitting(classroom: Classroom, phase: str) -> Sitting:
    return get_object_or_404(sittings_of(classroom), phase=phase)


def _blank_rows(sitting: Sitting) -> list[list[str]]:
    forms, numbers = sittings.assign_forms(sitting), question_numbers(sitting.test)
    return [
        ["learner", "form", *(f"q{number}" for number in numbers)],
        *([each.code, forms[each.pk], *[""] * len(numbers)] for each in sitting.classroom.learners.all()),
    ]


def _change(sheet: importing.Sheet) -> str:
    if sheet.stored:
        return pgettext("import", "New or corrected")
    return pgettext("import", "Already there") if any(sheet.texts) else pgettext("import", "Away")
