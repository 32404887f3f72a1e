from itertools import groupby
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from agents.calls.aliases import model_id_problem
from agents.models import Provider
from classroom.models import Classroom, Condition, Course, Lesson
from research.protocol.actions import MAX_MODEL_ID_LENGTH, MAX_SEED_LENGTH


def _reason_field(*, required: bool = False) -> forms.CharField:
    return forms.CharField(
        label=_("Reason for the record"), required=required, widget=forms.Textarea(attrs={"rows": 2})
    )


class ModelForm(forms.Form):
    provider = forms.ChoiceField(
        label=capfirst(_("provider")),
        choices=[(each.value, each.label) for each in Provider if each != Provider.NULL],
        help_text=_("An administrator connects it. The protocol holds no key."),
    )
    model_id = forms.CharField(
        label=capfirst(_("model id")),
        max_length=MAX_MODEL_ID_LENGTH,
        help_text=_("The exact id of one version, not an alias such as “latest”."),
    )
    temperature = forms.FloatField(
        label=capfirst(_("temperature")),
        required=False,
        min_value=0,
        max_value=2,
        help_text=_("Leave it empty for the provider's default. Anthropic and reasoning models take none."),
    )
    system_prompt = forms.CharField(
        label=capfirst(_("system prompt")),
        widget=forms.Textarea(attrs={"rows": 14}),
        help_text=_("Sent with every lesson answer, in both arms. Run the model check after changing it."),
    )
    renew_other_prompts = forms.BooleanField(
        label=_("Take the server's present prompts for feedback and the library"), required=False
    )

    def clean_model_id(self) -> str:
        if problem := model_id_problem(self.cleaned_data["model_id"], self.cleaned_data.get("provider", "")):
            raise forms.ValidationError(problem)
        return self.cleaned_data["model_id"]


class LessonsForm(forms.Form):
    lessons = forms.TypedMultipleChoiceField(
        label=_("Lessons"),
        coerce=int,
        widget=forms.CheckboxSelectMultiple,
        help_text=_("Lessons with instructions for the AI, a conversation or their own gate are not listed."),
        error_messages={"required": _("Choose at least one lesson.")},
    )

    def __init__(self, *args: Any, courses: QuerySet[Course], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        lessons = Lesson.objects.filter(course__in=courses).select_related("course__owner")
        offered = [lesson for lesson in lessons if lesson.suits_a_study]
        self.fields["lessons"].choices = [  # type: ignore[attr-defined]
            (_with_owner(course), [(lesson.pk, f"{lesson} (v{lesson.version})") for lesson in its_lessons])
            for course, its_lessons in groupby(offered, lambda lesson: lesson.course)
        ]


class FreezeForm(forms.Form):
    digest = forms.CharField(widget=forms.HiddenInput)
    reason = _reason_field()


class RandomiseForm(forms.Form):
    seed = forms.CharField(
        label=_("Seed"),
        required=False,
        max_length=MAX_SEED_LENGTH,
        help_text=_("Type the one that you registered, or leave it empty to have one drawn."),
    )
    by_school = forms.BooleanField(label=_("Balance the arms within each school"), required=False)
    reason = _reason_field()


class HandForm(forms.Form):
    def __init__(self, *args: Any, classrooms: QuerySet[Classroom], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.classrooms = list(classrooms.select_related("school"))
        for classroom in self.classrooms:
            self.fields[str(classroom.pk)] = forms.ChoiceField(
                label=_with_school(classroom),
                choices=[("", gettext("Leave as it is")), *Condition.choices],
                required=False,
            )
        self.fields["reason"] = _reason_field()

    @property
    def arms(self) -> dict[Classroom, str]:
        return {each: arm for each in self.classrooms if (arm := self.cleaned_data[str(each.pk)])}


class ClassroomField(forms.ModelChoiceField[Classroom]):
    def label_from_instance(self, classroom: Classroom) -> str:
        return _with_school(classroom)


class RehearsalForm(forms.Form):
    classroom = ClassroomField(Classroom.objects.none(), label=capfirst(_("classroom")))
    is_rehearsal = forms.TypedChoiceField(
        label=_("Mark it as"),
        choices=[(1, _("A rehearsal, left out of the results")), (0, _("Part of the study"))],
        coerce=lambda value: value == "1",
    )
    reason = _reason_field(required=True)

    def __init__(self, *args: Any, classrooms: QuerySet[Classroom], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["classroom"].queryset = classrooms.select_related("school")  # type: ignore[attr-defined]


def _with_school(classroom: Classroom) -> str:
    return f"{classroom} ({classroom.school})" if classroom.school else str(classroom)


def _with_owner(course: Course) -> str:
    return f"{course} · {course.owner}" if course.owner else str(course)
