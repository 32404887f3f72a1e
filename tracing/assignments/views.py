"""The teacher's pages for units, goals, quizzes and paper tests."""

from http import HTTPStatus
from typing import Any

from django.contrib import admin, messages
from django.db.models import Count
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from classroom.gate.views.desk.pages import render_for_teacher
from classroom.models import Classroom
from classroom.people.access import teacher_action, teacher_required, user_of
from core.errors import Conflict
from core.web.forms import refusal_as_error
from core.web.http import done, posted_numbers
from tracing.assignments.actions import paper, quizzes
from tracing.assignments.actions.goals import choose_unit, set_goals
from tracing.assignments.forms import GoalsForm, GridForm, PaperTestForm, QuizForm
from tracing.assignments.selectors import current_unit, goals_of, units_for
from tracing.models import Exercise, Quiz
from tracing.practice.selectors import practisable_concepts


@require_safe
@teacher_required
def home(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    if "concept" in request.GET:  # From a suggested small group.
        return redirect(f"{request.path}new/?{request.GET.urlencode()}")

    def context() -> dict[str, Any]:
        today = Exercise.objects.filter(
            learner__classroom=classroom, tries__gt=0, created_at__gte=classroom.start_of_today()
        )
        return {
            "goals": classroom.practice_goals.select_related("concept").order_by("concept"),
            "unit": current_unit(classroom),
            "has_units": bool(units_for(classroom)),
            "quizzes": classroom.quizzes.annotate(question_count=Count("questions")).order_by("-pk"),
            "today": today.aggregate(answers=Count("pk"), learners=Count("learner", distinct=True)),
            "has_learners": classroom.learners.exists(),
            "has_questions": practisable_concepts(classroom).exists(),
        }

    return render_for_teacher(
        request, classroom, "tracing/assignments/page.html", "tracing/assignments/overview.html", context
    )


@teacher_required
def units(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    offered = units_for(classroom)
    if request.method == "POST":
        # A unit has no row of its own, so a button names one of its concepts.
        posted = set(posted_numbers(request, "unit"))
        if not (unit := next((each for each in offered if posted.intersection(each.ids)), None)):
            raise Conflict(_("This page is out of date. Please reload it and try again."))
        choose_unit(classroom, unit, by=user_of(request))
        return redirect("quizzes:home", classroom.pk)
    current, grades = current_unit(classroom), {unit.grade: unit.grade_label for unit in offered}
    wanted = [request.GET.get("grade"), str(classroom.grade), current.grade if current else None, *grades]
    grade = next((each for each in wanted if each in grades), None)
    context = {
        **admin.site.each_context(request),
        "classroom": classroom,
        "title": classroom.name,
        "grades": grades,
        "grade": grade,
        "units": [unit for unit in offered if unit.grade == grade],
        "current": current,
    }
    return render(request, "tracing/assignments/units.html", context)


@teacher_required
def goals(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    current = goals_of(classroom)
    form = GoalsForm(
        classroom, request.POST if request.method == "POST" else None, initial={"concepts": current}
    )
    if form.is_valid():
        set_goals(classroom, form.cleaned_data["concepts"], by=user_of(request))
        return redirect("quizzes:home", classroom.pk)
    return _form_page(request, classroom, form, _("What is the class working on?"))


@teacher_required
def new_quiz(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    suggested = {"concepts": request.GET.getlist("concept"), "learners": request.GET.getlist("learner")}
    form = QuizForm(classroom, request.POST or None, initial=suggested)
    if form.is_valid():
        with refusal_as_error(form):
            quiz = quizzes.create_quiz(classroom, by=user_of(request), **form.cleaned_data)
            return redirect("quizzes:quiz", classroom.pk, quiz.pk)
    return _form_page(request, classroom, form, _("New quiz"))


@teacher_required
def new_paper_test(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    form = PaperTestForm(request.POST or None, initial={"taken_on": classroom.today()})
    if form.is_valid():
        with refusal_as_error(form):
            quiz = paper.create_paper_test(classroom, by=user_of(request), **form.cleaned_data)
            return redirect("quizzes:grid", classroom.pk, quiz.pk)
    return _form_page(request, classroom, form, _("Type in a paper test"))


@require_safe
@teacher_required
def results(request: HttpRequest, classroom: Classroom, quiz_id: int) -> HttpResponse:
    get_object_or_404(classroom.quizzes, pk=quiz_id, taken_on=None)

    def context() -> dict[str, Any]:
        quiz = Quiz.objects.get(pk=quiz_id)
        questions = list(quiz.questions.select_related("item__concept"))
        tried = Exercise.objects.filter(quiz_question__quiz=quiz, tries__gt=0).select_related("item")
        cells = {(exercise.learner_id, exercise.quiz_question_id): exercise for exercise in tried}
        learners = list(quiz.learners.all() or classroom.learners.all())
        rows = [
            (learner, [cells.get((learner.pk, question.pk)) for question in questions])
            for learner in learners
        ]
        return {"quiz": quiz, "questions": questions, "rows": rows}

    return render_for_teacher(
        request, classroom, "tracing/assignments/page.html", "tracing/assignments/results.html", context
    )


@teacher_action
def set_open(request: HttpRequest, classroom: Classroom, quiz_id: int, is_open: bool) -> HttpResponse:
    quizzes.set_quiz_open(get_object_or_404(classroom.quizzes, pk=quiz_id), is_open, by=user_of(request))
    return done(request, "quizzes:quiz", classroom.pk, quiz_id)


@teacher_required
def grid(request: HttpRequest, classroom: Classroom, quiz_id: int) -> HttpResponse:
    quiz = get_object_or_404(classroom.quizzes.exclude(taken_on=None), pk=quiz_id)
    form = GridForm(quiz, request.POST or None)
    if form.is_valid():
        with refusal_as_error(form):
            paper.save_grid(quiz, form.concepts(), form.cells(), choices=form.choices(), by=user_of(request))
            messages.success(request, _("Saved. Mastery is up to date."))
            return redirect(request.path)
    return _form_page(request, classroom, form, quiz.title, template="tracing/assignments/grid.html")


def _form_page(
    request: HttpRequest,
    classroom: Classroom,
    form: Form,
    heading: str,
    *,
    template: str = "tracing/assignments/form.html",
) -> HttpResponse:
    context = {"classroom": classroom, "title": classroom.name, "heading": heading, "form": form}
    status = HTTPStatus.BAD_REQUEST if form.errors else HTTPStatus.OK
    return render(request, template, {**admin.site.each_context(request), **context}, status=status)
