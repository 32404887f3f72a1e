from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom, Learner
from knowledge.curricula.labels import LabelIndex
from knowledge.curricula.selectors import curriculum_of
from knowledge.items.selectors import items_for
from knowledge.models import Concept
from tracing.assignments.actions.paper import Cell, as_mark, grid_of
from tracing.assignments.actions.quizzes import MAX_QUESTIONS
from tracing.models import ImportBatch, Quiz, QuizQuestion
from tracing.practice.selectors import practisable_concepts

# ㅐ and ㅌ are what the O and X keys type while the keyboard is set to Hangul.
MARKS = {**dict.fromkeys("o○◯1ㅇㅐ", True), **dict.fromkeys("x×✕/0ㅌ", False)}
KINDS_OF_QUESTION = [
    ("", _("Written answer")),
    (2, _("True or false, or two choices")),
    (3, _("Three choices")),
    (4, _("Four choices")),
    (5, _("Five choices")),
]


class ConceptsField(forms.ModelMultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def label_from_instance(self, concept: Concept) -> str:
        if not concept.grade.isdecimal():
            return concept.local_name
        return _("%(concept)s (grade %(grade)s)") % {"concept": concept.local_name, "grade": concept.grade}


class GoalsForm(forms.Form):
    concepts = ConceptsField(Concept.objects.none(), label=_("Concepts"), required=False)

    def __init__(self, classroom: Classroom, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["concepts"].queryset = practisable_concepts(classroom)  # type: ignore[attr-defined]


class QuizForm(GoalsForm):
    title = forms.CharField(label=_("Title"), max_length=100)
    per_concept = forms.IntegerField(
        label=_("Questions per concept"), initial=3, min_value=1, max_value=MAX_QUESTIONS
    )
    field_order = ["title", "concepts", "per_concept"]

    def __init__(self, classroom: Classroom, *args: Any, **kwargs: Any) -> None:
        super().__init__(classroom, *args, **kwargs)
        ticks: dict[str, Any] = {"required": False, "widget": forms.CheckboxSelectMultiple}
        if (items := items_for(classroom)).exists():
            self.fields["items"] = forms.ModelMultipleChoiceField(
                items, label=_("Or choose written questions"), **ticks
            )
        self.fields["learners"] = forms.ModelMultipleChoiceField(
            classroom.learners.all(),
            label=_("Only for these learners (none ticked: the whole class)"),
            **ticks,
        )


class PaperTestForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=100)
    taken_on = forms.DateField(
        label=_("Date of the test"), widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    question_count = forms.IntegerField(
        label=_("Number of questions"), initial=10, min_value=1, max_value=MAX_QUESTIONS
    )


class MarkField(forms.CharField):
    """Cleans to True, False, or None for a question that the learner did not take."""

    def clean(self, value: Any) -> bool | None:
        mark = (super().clean(value) or "").lower()
        if mark and mark not in MARKS:
            raise forms.ValidationError(_("Type O or X, or leave the cell empty."))
        return MARKS.get(mark)


class GridForm(forms.Form):
    """A concept and a kind for each question, and a mark for each learner and question.

    Only what this page changed is saved, so an older tab cannot wipe what was typed in a newer one.
    """

    def __init__(self, quiz: Quiz, data: Any = None) -> None:
        super().__init__(data)
        self._tested, self._stored = grid_of(quiz)
        self.last_import = quiz.imports.filter(status=ImportBatch.Status.COMPLETE).last()
        self.questions, self.learners = list(self._tested), list(quiz.classroom.learners.all())
        concepts = curriculum_of(quiz.classroom).concepts.order_by("pk")
        self._index = LabelIndex(concepts)
        self.concept_labels = [self._label(each) for each in concepts if not each.is_placeholder]
        for question, concept in self._tested.items():
            self.fields[_concept_name(question)] = forms.CharField(
                label=_("Question %(number)d") % {"number": question.number},
                required=False,
                show_hidden_initial=True,
                initial=self._label(concept) if concept else "",
                widget=forms.TextInput({"list": "concepts", "autocomplete": "off"}),
            )
            self.fields[_choices_name(question)] = forms.TypedChoiceField(
                choices=KINDS_OF_QUESTION,
                coerce=int,
                empty_value=None,
                required=False,
                show_hidden_initial=True,
                initial=question.choices or "",
                widget=forms.Select(
                    {"aria-label": _("Kind of question %(number)d") % {"number": question.number}}
                ),
            )
            for learner in self.learners:
                self.fields[_mark_name(learner, question)] = MarkField(
                    required=False,
                    show_hidden_initial=True,
                    initial=as_mark(self._stored.get((learner, question))),
                    widget=forms.TextInput(
                        {"aria-label": f"{learner} {question.number}", "autocomplete": "off"}
                    ),
                )

    def clean(self) -> None:
        for name in map(_concept_name, self.questions):
            label = self.cleaned_data.get(name, "")
            found = self._index.find(label) if label else [None]
            if len(found) == 1:
                self.cleaned_data[name] = found[0]
            else:
                self.add_error(name, _("Choose one concept from the list."))

    def concepts(self) -> dict[QuizQuestion, Concept | None]:
        return {q: self._newest(_concept_name(q), self._tested[q]) for q in self.questions}

    def choices(self) -> dict[QuizQuestion, int | None]:
        return {q: self._newest(_choices_name(q), q.choices) for q in self.questions}

    def cells(self) -> dict[Cell, bool | None]:
        return {
            (learner, question): self._newest(
                _mark_name(learner, question), self._stored.get((learner, question))
            )
            for learner in self.learners
            for question in self.questions
        }

    def question_fields(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[_concept_name(q)], self[_choices_name(q)]) for q in self.questions]

    def rows(self) -> list[tuple[Learner, list[forms.BoundField]]]:
        return [
            (learner, [self[_mark_name(learner, q)] for q in self.questions]) for learner in self.learners
        ]

    def _newest(self, name: str, stored: Any) -> Any:
        return self.cleaned_data[name] if name in self.changed_data else stored

    def _label(self, concept: Concept) -> str:
        return concept.local_name if self._index.find(concept.local_name) == [concept] else concept.code


def _concept_name(question: QuizQuestion) -> str:
    return f"concept-{question.number}"


def _choices_name(question: QuizQuestion) -> str:
    return f"choices-{question.number}"


def _mark_name(learner: Learner, question: QuizQuestion) -> str:
    return f"mark-{learner.pk}-{question.number}"
