from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from agents.calls.connection.actions import try_connection
from agents.calls.connection.trial import last_report
from agents.calls.endpoints import servers_connection
from agents.calls.profiles import default_profile, set_up_trouble
from classroom.models import School
from classroom.people.access import classrooms_of, user_of
from classroom.people.actions.accounts import create_teachers
from classroom.people.actions.classrooms import create_classroom
from classroom.people.admin.base import refusal_as_message
from core.errors import Refusal
from knowledge.curricula.actions.curricula import assign_curriculum, install_starter_curriculum
from tutorproject.backoffice.checklist.forms import ClassroomForm, OwnPasswordForm, TeachersForm
from tutorproject.backoffice.checklist.steps import checklist_for


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return _page(request, request.GET.get("step"))


@require_POST
@sensitive_post_parameters()
def password(request: HttpRequest) -> HttpResponse:
    form = OwnPasswordForm(user_of(request), request.POST)
    if not form.is_valid():
        return _page(request, "password", password_form=form)
    update_session_auth_hash(request, form.save())
    messages.success(request, _("Your password has been changed."))
    return redirect("setup:home")


@require_POST
def teachers(request: HttpRequest) -> HttpResponse:
    _require_administrator(request)
    form = TeachersForm(request.POST)
    if form.is_valid():
        with _refusal_on(form, "usernames"):
            typed = form.cleaned_data
            sign_ins = create_teachers(typed["usernames"], typed["school"], by=user_of(request))
            # No redirect: the passwords would have to wait for it in a session or a cookie.
            return _page(request, "teachers", sign_ins=sign_ins)
    return _page(request, "teachers", teachers_form=form)


@require_POST
def classroom(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = ClassroomForm(user, request.POST)
    if form.is_valid():
        with _refusal_on(form, "name"), transaction.atomic():
            typed = form.cleaned_data
            teacher = typed.get("teacher", user)
            created = create_classroom(
                typed["name"],
                by=user,
                teachers=[teacher],
                school=teacher.school,
                team_count=typed["team_count"],
            )
            assign_curriculum(created, install_starter_curriculum(), by=user)
            return _back_to("cards")
    return _page(request, "classroom", classroom_form=form)


@require_POST
def model(request: HttpRequest) -> HttpResponse:
    _require_administrator(request)
    with refusal_as_message(request):
        try_connection()
    return _back_to("model")


def _page(request: HttpRequest, step: str | None, **context: Any) -> HttpResponse:
    user = user_of(request)
    defaults = {
        **admin.site.each_context(request),
        "title": _("Getting started"),
        "checklist": checklist_for(user),
        "shown_step": step,
        "classrooms": classrooms_of(user).select_related("school"),
        "password_form": OwnPasswordForm(user),
        "classroom_form": ClassroomForm(user),
    }
    if user.is_superuser:
        defaults |= {"teachers_form": TeachersForm(), "schools": School.objects.all(), **_model_context()}
    return render(request, "tutorproject/backoffice/checklist/checklist.html", defaults | context)


def _model_context() -> dict[str, Any]:
    profile = default_profile()
    trouble = set_up_trouble(profile)
    return {
        "profile": profile,
        "model_trouble": trouble.told(to_administrator=True) if trouble else None,
        "report": None if profile.is_placeholder else last_report(servers_connection()),
    }


def _back_to(step: str) -> HttpResponse:
    return redirect(reverse("setup:home", query={"step": step}, fragment=step))


def _require_administrator(request: HttpRequest) -> None:
    if not user_of(request).is_superuser:
        raise PermissionDenied


@contextmanager
def _refusal_on(form: Form, field: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        form.add_error(field, str(refusal))
