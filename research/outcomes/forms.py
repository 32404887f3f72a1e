from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from core.uploads import TableField
from research.outcomes.actions.questions import MAX_QUESTIONS
from research.outcomes.models import TestQuestion


class NewTestForm(forms.Form):
    language = forms.ChoiceField(label=_("Language of the questions"), choices=settings.LANGUAGES)
    seed = forms.IntegerField(
        label=_("Seed"), required=False, help_text=_("Left empty, one is chosen for you.")
    )


class QuestionPairForm(forms.Form):
    kind = forms.ChoiceField(label=_("Kind of question"), choices=TestQuestion.Kind)
    text_a = forms.CharField(label=_("Form A"), required=False, widget=forms.Textarea({"rows": 6}))
    text_b = forms.CharField(label=_("Form B"), required=False, widget=forms.Textarea({"rows": 6}))


QuestionFormSet = forms.formset_factory(QuestionPairForm, max_num=MAX_QUESTIONS, absolute_max=MAX_QUESTIONS)


class PaperFileForm(forms.Form):
    file = TableField(
        label=_("Answers"),
        help_text=_("A row for each learner. Leave the row empty if the learner was away."),
    )
