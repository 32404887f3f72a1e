"""A line of advice on text that is still being typed. Nothing sent here is stored."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _

from classroom.gate.actions.prompts import MAX_PROMPT_LENGTH
from classroom.gate.actions.reasons import MAX_REASON_LENGTH
from classroom.labelling import Context, ReasonClass, classify_reason
from classroom.models import Classroom, Starter, Team
from classroom.safety.context import context_of_draft
from classroom.safety.screening import screen_draft
from classroom.templatetags.safety import flag_names


def prompt_hint(request: HttpRequest, _caller: object, context: Context | None = None) -> HttpResponse:
    return _personal_data_hint(request.POST.get("text", "")[:MAX_PROMPT_LENGTH], context) or _hint()


def lesson_hint(request: HttpRequest, writer: Team | Classroom) -> HttpResponse:
    return prompt_hint(request, writer, context_of_draft(writer))


def reason_hint(request: HttpRequest, writer: Team | Classroom) -> HttpResponse:
    reason = request.POST.get("text", "")[:MAX_REASON_LENGTH].strip()
    if not reason or reason in Starter.labels:
        return _hint()
    if warning := _personal_data_hint(reason, context_of_draft(writer)):
        return warning
    if classify_reason(reason) == ReasonClass.NARRATIVE:
        return _hint("good", _("This tells what a reader would experience."))
    return _hint(
        "warn", _("This says what is missing. What would a reader go through? You can still send it.")
    )


def _personal_data_hint(text: str, context: Context | None) -> HttpResponse | None:
    kinds = list(screen_draft(text, context).personal)
    warning = _("This seems to hold personal data (%(kinds)s). Please take it out before sending.")
    return _hint("warn", warning % {"kinds": flag_names(kinds)}) if kinds else None


def _hint(tone: str = "", message: str = "") -> HttpResponse:
    return JsonResponse({"tone": tone, "message": message})
