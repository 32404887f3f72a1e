from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from classroom.models import Study
from classroom.people.admin.base import refusal_as_message
from core.web.forms import refusal_as_error
from research.outcomes.actions.questions import QuestionPair, create_test, set_questions
from research.outcomes.forms import NewTestForm, QuestionFormSet
from research.outcomes.models import StudyTest
from research.outcomes.selectors import earlier_wordings, progress_of, question_pairs
from research.protocol.access import researcher_required
from research.protocol.pages import study_page


@researcher_required
def home(request: HttpRequest, study: Study) -> HttpResponse:
    form = NewTestForm(request.POST or None)
    if form.is_valid():
        with refusal_as_error(form):
            create_test(study, **form.cleaned_data)
            return redirect("outcomes:home", study.pk)
    context: dict[str, Any] = {"form": form}
    if test := StudyTest.objects.filter(study=study).first():
        classrooms = [(classroom, progress_of(test, classroom)) for classroom in study.classrooms.all()]
        context |= {
            "test": test,
            "pairs": question_pairs(test),
            "earlier_wordings": earlier_wordings(test),
            "classrooms": classrooms,
        }
    return study_page(request, study, "research/outcomes/home.html", **context)


@researcher_required
def edit(request: HttpRequest, study: Study) -> HttpResponse:
    test = get_object_or_404(StudyTest, study=study)
    initial = [QuestionPair(a.kind, a.text, b.text)._asdict() for a, b in question_pairs(test)]
    formset = QuestionFormSet(request.POST or None, initial=initial)
    if formset.is_valid():
        rows = [QuestionPair(**row) for row in formset.cleaned_data if row.get("text_a") or row.get("text_b")]
        with refusal_as_message(request):
            set_questions(test, rows)
            return redirect("outcomes:home", study.pk)
    return study_page(request, study, "research/outcomes/edit.html", formset=formset)
