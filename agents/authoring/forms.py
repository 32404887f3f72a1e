"""The editor's form. Saving, the preview, a try and a draft all read the lesson from it."""

import hashlib
import json
from collections.abc import Mapping
from copy import copy
from typing import Any, cast

from django import forms
from django.db.models import Q, QuerySet
from django.forms.models import construct_instance
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from agents.authoring.access import editable_courses_of, has_to_do_with_a_study
from agents.authoring.fields import Cards, EitherField, PhrasesField, WordingField, as_lines
from agents.authoring.models import settings_of
from agents.authoring.selectors import next_number_in, usual_course_of
from agents.courses.bundles import shipped_bundle
from agents.courses.files import MAX_DOCUMENTS
from classroom.lessons.actions.lessons import is_superseded, problems_of
from classroom.models import Course, Gate, Lesson, Mode, Style, User
from knowledge.library.access import libraries_of
from knowledge.library.models import Document, Status

# In place of a library: the documents that the lesson holds, which may be someone else's, or all deleted.
KEPT = "kept"
USUAL_TAGS = [["상황", "Situation"], ["대상", "Audience"], ["조건", "Conditions"], ["목적", "Purpose"]]

_WORDING = [
    *("title_ko", "title_en", "task_ko", "task_en"),
    *("role", "instructions", "control_task_ko", "control_task_en"),
]
_PHRASES = ["rubric", "tags", "verdicts", "self_checks"]
_STYLES = {
    Style.DIRECT: _("“Ice floats because it is lighter than the same amount of water.”"),
    Style.COACH: _("“Good start. What would you say to a friend who disagrees?”"),
    Style.FEEDBACK: _("“Your claim is clear. Which fact could back up your second reason?”"),
    Style.PROMPT_ONLY: _("A vague prompt gets a vague answer, so pupils learn to ask well."),
}
_GATES = {
    Gate.EVERY: _("Nothing reaches the AI until you pass it."),
    Gate.FIRST: _("Once you have passed one, the rest go on by themselves."),
    Gate.SCREENING: _("Messages go on at once, and you follow them at the desk."),
}


class LessonForm(forms.ModelForm[Lesson]):
    """A field that is not posted keeps the lesson's value. Even if invalid, `instance` can be previewed."""

    course = forms.ModelChoiceField(
        Course.objects.none(), label=_("Course"), required=False, empty_label=None
    )
    number = forms.IntegerField(
        label=_("Lesson number"),
        min_value=1,
        max_value=32767,
        required=False,
        widget=forms.NumberInput(attrs={"placeholder": _("The next one")}),
    )
    is_individual = EitherField(
        _("Who writes"),
        no=(_("Each team together"), _("A team signs in with its card, and writes as one.")),
        yes=(_("Each learner"), _("Everyone writes alone, with a card of their own.")),
    )
    is_conversation = EitherField(
        _("How it goes on"),
        no=(_("Single questions"), _("The AI sees each message by itself.")),
        yes=(_("A conversation"), _("The AI remembers the last few turns. Best for coaching and feedback.")),
    )
    rubric = PhrasesField(_("Rubric"), _("What good work does, one point to a line. Pupils see it too."))
    tags = PhrasesField(_("Tags"), _("What a returned prompt may lack, one to a line."))
    verdicts = PhrasesField(_("Verdict labels"), _("What pupils mark each answer with, one to a line."))
    self_checks = PhrasesField(_("Self-check lines"), _("What pupils tick before sending, one to a line."))
    control_mode = forms.ChoiceField(
        label=_("Mode in control classrooms"),
        choices=[("", _("The same as in other classrooms")), *Mode.choices],
        required=False,
    )
    library = forms.ChoiceField(label=_("Library"), required=False)
    documents = forms.ModelMultipleChoiceField(
        Document.objects.none(),
        label=_("Documents"),
        required=False,
        error_messages={"invalid_choice": _("A ticked document is no longer in this library. Tick again.")},
    )
    # Tells that the lesson was saved from another page meanwhile.
    opened_as = forms.CharField(required=False, widget=forms.HiddenInput)

    class Meta:
        model = Lesson
        fields = [
            *_WORDING,
            *_PHRASES,
            *("style", "is_individual", "is_conversation", "gate"),
            *("treatment_mode", "answer_count", "looks_back_at", "peer_return_count"),
        ]
        field_classes = dict.fromkeys(_WORDING, WordingField)
        labels = {
            "title_ko": _("Title"),
            "task_ko": _("Task"),
            "gate": _("What you read first"),
            "treatment_mode": _("Mode"),
        }
        help_texts = {
            "task_ko": _("Pupils see this, and the AI is told it."),
            "role": _("Pupils do not see the role or the instructions."),
            "gate": _("Whichever you choose, a message that screening flags waits for you."),
        }
        widgets = {
            "title_ko": forms.TextInput(attrs={"placeholder": _("For example: A letter to our school")}),
            "task_ko": forms.Textarea(
                attrs={
                    "rows": 4,
                    "placeholder": _("For example: Write one thing that our school needs, and two reasons."),
                }
            ),
            "role": forms.Textarea(
                attrs={"rows": 2, "placeholder": _("For example: You are a kind editor of a school paper.")}
            ),
            "instructions": forms.Textarea(
                attrs={"rows": 4, "placeholder": _("For example: Ask for a reason before anything else.")}
            ),
            "style": Cards(_STYLES),
            "gate": Cards(_GATES),
            **dict.fromkeys(["task_en", "control_task_ko", "control_task_en"], forms.Textarea({"rows": 3})),
        }

    def __init__(
        self,
        user: User,
        stored: Lesson | None,
        posted: QueryDict | None = None,
        initial: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(posted, instance=copy(stored or Lesson()), initial=dict(initial or {}))
        self.user, self.stored = user, stored
        self.held = dict(stored.documents.values_list("pk", "library")) if stored else {}
        for name in _PHRASES:
            self.fields[name].initial = self.initial[name]
        self.fields["tags"].widget.attrs["data-usual"] = as_lines(USUAL_TAGS)
        if self.instance.control_mode != self.instance.treatment_mode:
            self.initial["control_mode"] = self.instance.control_mode
        if stored:
            del self.fields["course"], self.fields["number"]
            self.initial["opened_as"] = self._digest_of_stored()
        else:
            self._offer_courses()
        self._offer_libraries()
        if posted is not None:
            self.data = {**self.initial, **posted.dict()}
            self.data["documents"] = posted.getlist("documents") if "library" in posted else list(self.held)
        self._offer_documents()

    def _offer_courses(self) -> None:
        field = cast(forms.ModelChoiceField, self.fields["course"])
        field.queryset = editable_courses_of(self.user)
        self.usual_course = usual_course_of(self.user)
        if self.usual_course:
            self.initial.setdefault("course", self.usual_course.pk)
        else:
            field.empty_label = _("A new course of my own")

    def _offer_libraries(self) -> None:
        libraries = {str(library.pk): library.name for library in libraries_of(self.user)}
        choices: dict[str, Any] = {"": _("No documents")}
        if self.instance.uses_documents:
            homes = {str(library) for library in self.held.values()}
            if len(homes) == 1 and homes <= libraries.keys():
                self.initial["library"] = homes.pop()
            else:
                self.initial["library"], choices[KEPT] = KEPT, _("The documents that this lesson has now")
        self.initial["documents"] = list(self.held)
        cast(forms.ChoiceField, self.fields["library"]).choices = choices | libraries
        self.library_ids = set(libraries)

    def _offer_documents(self) -> None:
        library, held = self["library"].value(), Q(pk__in=list(self.held))
        self.offered: QuerySet[Document] = Document.objects.none()
        if library == KEPT == self.initial.get("library"):
            self.offered = Document.objects.filter(held)
        elif library in self.library_ids:
            self.offered = Document.objects.filter(held | ~Q(status=Status.REPLACED), library=library)
        elif self.is_bound:
            self.data = {**self.data, "documents": []}
        cast(forms.ModelMultipleChoiceField, self.fields["documents"]).queryset = self.offered

    def _digest_of_stored(self) -> str:
        assert self.stored
        return hashlib.sha256(json.dumps([settings_of(self.stored), sorted(self.held)]).encode()).hexdigest()

    def document_rows(self) -> list[tuple[Document, bool]]:
        """Each document on offer, and whether it is ticked."""
        if self.stored and self.stored.course.slug and self["library"].value() == KEPT:
            # From the course's file, as its documents are in no library until it is first tried or opened.
            entries = shipped_bundle(self.stored.course.slug).outline.entries
            names = {entry.lesson.number: entry.documents for entry in entries}.get(self.stored.number, [])
            return [(Document(name=name, status=Status.READY), True) for name in names]
        ticked = set(map(str, self["documents"].value()))
        return [(document, str(document.pk) in ticked) for document in self.offered]

    def shows_control_arm(self) -> bool:
        is_used = any(self[name].value() for name in ("control_mode", "control_task_ko", "control_task_en"))
        return is_used or has_to_do_with_a_study(self.user)

    def is_stale(self) -> bool:
        """Whether saving would replace something that she has not seen."""
        if not (self.stored and self.is_bound):
            return False
        has_changed = self.data["opened_as"] != self.initial["opened_as"] and "overwrite" not in self.data
        return has_changed or is_superseded(self.stored)

    @property
    def chosen_documents(self) -> list[Document] | None:
        """None keeps a lesson whose documents were deleted bound to them."""
        documents = list(self.cleaned_data.get("documents", []))
        return None if self.instance.uses_documents and not documents else documents

    def clean_documents(self) -> QuerySet[Document]:
        documents = self.cleaned_data["documents"]
        library = self.cleaned_data.get("library")
        if not library or (library == KEPT and not self.held):
            return documents
        if not documents:
            raise forms.ValidationError(_("Tick at least one document, or choose “No documents”."))
        if len(documents) > MAX_DOCUMENTS:
            raise forms.ValidationError(_("Tick at most %(limit)d documents.") % {"limit": MAX_DOCUMENTS})
        for document in documents:
            if document.is_unusable and document.pk not in self.held:
                problem = _("“%(name)s” could not be read, so the AI cannot answer from it.")
                raise forms.ValidationError(problem % {"name": document.name})
        return documents

    def clean(self) -> dict[str, Any]:
        given, lesson = self.cleaned_data, construct_instance(self, self.instance, self._meta.fields)
        for name in self.errors.keys() & _WORDING:  # Or the preview would go back to the stored text.
            setattr(lesson, name, self.data[name][: cast(WordingField, self.fields[name]).max_length])
        lesson.control_mode = given.get("control_mode") or lesson.treatment_mode
        lesson.uses_documents = bool(given.get("library"))
        if not self.stored:
            if course := given.get("course") or self.usual_course:
                lesson.course = course
            lesson.number = given.get("number") or next_number_in(course)
        for field, problem in list(problems_of(lesson)):
            if field not in self.errors:
                self.add_error(field, problem)
        if self.is_stale() and not self.non_field_errors():
            self.add_error(None, _("This lesson was saved from another page after you opened it here."))
        return given
