"""The teacher's page of alerts and flags, and what she can do about a text from any page."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_safe

from classroom.gate.views.desk.pages import render_for_teacher
from classroom.models import AlertNote, Classroom, Redactable
from classroom.people.access import teacher_action, teacher_required, user_of
from classroom.safety import selectors
from classroom.safety.actions import redaction
from classroom.safety.actions.flags import acknowledge_alert, add_note, set_alert_address, set_flag_mistaken
from classroom.safety.copies import copies_of, related_texts
from core.web.http import done

ROWS_A_PAGE = 30


@require_safe
@teacher_required
def flags(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    def context() -> dict[str, Any]:
        seen = selectors.alerts_in(classroom).exclude(seen_at=None).prefetch_related("notes__teacher")
        real, mistaken = seen.filter(mistaken_at=None).order_by("-pk"), seen.exclude(mistaken_at=None)
        others: list[Any] = [*mistaken, *selectors.flagged_texts(classroom)]
        rows = [*real, *sorted(others, key=lambda row: row.created_at, reverse=True)]
        return {
            "page": Paginator(rows, ROWS_A_PAGE).get_page(request.GET.get("sheet")),
            "has_mail": bool(settings.EMAIL_URL),
        }

    return render_for_teacher(
        request, classroom, "classroom/gate/desk/subpage.html", "classroom/safety/flags.html", context
    )


@teacher_action
def acknowledge(request: HttpRequest, classroom: Classroom, alert_id: int) -> HttpResponse:
    """With a note of what was done, if she wrote one."""
    alert, note = get_object_or_404(classroom.alerts, pk=alert_id), request.POST.get("note", "")
    if note.strip():
        add_note(alert, note, by=user_of(request))
    else:
        acknowledge_alert(alert, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def set_mistaken(
    request: HttpRequest, classroom: Classroom, kind: str, row_id: int, flag: str, mistaken: bool
) -> HttpResponse:
    row = _text_in(classroom, selectors.screened_models().get(kind), row_id)
    set_flag_mistaken(row, flag, mistaken, by=user_of(request))
    return done(request, "desk:flags", classroom.pk)


@require_http_methods(["GET", "HEAD", "POST"])
@teacher_required
def erase(request: HttpRequest, classroom: Classroom, kind: str, row_id: int) -> HttpResponse:
    """The page ticks the related texts that seem to hold the same words. A bare post erases just those."""
    row = _text_in(classroom, (selectors.screened_models() | {"alertnote": AlertNote}).get(kind), row_id)
    related = {f"{other.kind}-{other.pk}": other for other in related_texts(row)}
    if request.method != "POST":
        context = {
            "title": _("Erase"),
            "classroom": classroom,
            "row": row,
            "related": related,
            "copies": copies_of(row),
            "back": _way_back(request, request.headers.get("Referer"), classroom),
        }
        return render(request, "classroom/safety/erase.html", admin.site.each_context(request) | context)
    if "back" not in request.POST:
        redaction.erase(row, copies_of(row), by=user_of(request))
        return done(request, "desk:home", classroom.pk)
    ticked = [other for key, other in related.items() if key in request.POST.getlist("also")]
    redaction.erase(row, ticked, by=user_of(request))
    return redirect(_way_back(request, request.POST["back"], classroom))


def _way_back(request: HttpRequest, url: str | None, classroom: Classroom) -> str:
    is_ours = (
        url and url.startswith(("/", "http")) and url_has_allowed_host_and_scheme(url, request.get_host())
    )
    return str(url) if is_ours else reverse("desk:home", args=[classroom.pk])


def _text_in(classroom: Classroom, model: type[Redactable] | None, row_id: int) -> Any:
    if model is None:
        raise Http404
    return get_object_or_404(model, pk=row_id, **{model.classroom_path: classroom})


class AddressForm(forms.Form):
    email = forms.EmailField(label=gettext_lazy("E-mail address"), required=False, max_length=254)


@admin.site.admin_view
@require_http_methods(["GET", "HEAD", "POST"])
def alert_address(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = AddressForm(request.POST if request.method == "POST" else None, initial={"email": user.email})
    if form.is_valid():
        set_alert_address(user, form.cleaned_data["email"])
        messages.success(request, _("Saved."))
        return redirect("admin:index")
    context = {"title": _("Alerts by e-mail"), "form": form, "has_mail": bool(settings.EMAIL_URL)}
    return render(request, "classroom/safety/address.html", admin.site.each_context(request) | context)
