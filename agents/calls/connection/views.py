import re
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_http_methods, require_POST

from agents.calls.attention import trouble_now
from agents.calls.connection import actions, store
from agents.calls.connection.forms import ConnectionForm
from agents.calls.connection.store import Connection
from agents.calls.connection.trial import last_report
from agents.calls.endpoints import destination_of, endpoint_for, has_a_model, servers_connection
from agents.calls.profiles import default_profile
from agents.calls.services import SERVICES, Endpoint, described
from agents.calls.troubles import trouble_with
from agents.models import ModelPin
from classroom.people.access import user_of
from classroom.people.admin.base import refusal_as_message
from core.web.http import posted_numbers

View = Callable[[HttpRequest], HttpResponse]

LISTING_TIMEOUT_SECONDS = 10
# Providers list these beside their chat models. An id that is wrongly left out can still be typed.
_NOT_FOR_CHAT = re.compile(r"embed|moderation|whisper|tts|transcribe|audio|realtime|image|dall-e|sora|veo")


def _administrators_only(view: View) -> View:
    @wraps(view)
    def wrapper(request: HttpRequest) -> HttpResponse:
        if not user_of(request).is_superuser:
            raise PermissionDenied
        return view(request)

    return admin.site.admin_view(wrapper)


@sensitive_post_parameters("key")
@sensitive_variables()
@_administrators_only
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _render(request, ConnectionForm(initial=_as_connected()))
    wants_the_list = "list" in request.POST
    form = ConnectionForm(request.POST, needs_model=not wants_the_list)
    with refusal_as_message(request):
        actions.require_no_model_in_the_environment()
        if not form.is_valid():
            return _render(request, form)
        if wants_the_list:
            return _render(request, form, **_models_at(form.endpoint))
        report = actions.connect(Connection(form.endpoint, form.cleaned_data["model"]))
        if not report.has_answered:
            return _render(request, form, failed_try=report)
        messages.success(request, _("The model is connected, and is in use from now on."))
    return redirect("model-connection")


@_administrators_only
@require_POST
def test(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        actions.try_connection()
    return redirect("model-connection")


@_administrators_only
@require_POST
def disconnect(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        actions.disconnect(request.POST.get("destination", ""))
        messages.success(request, _("It is disconnected, and its key is deleted from this server."))
    return redirect("model-connection")


@_administrators_only
@require_POST
def move_study(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        for pk in posted_numbers(request, "study")[:1]:
            actions.move_study(get_object_or_404(ModelPin, study=pk), request.POST.get("destination", ""))
            messages.success(request, _("The study's calls are moved. Print its data-handling sheet again."))
    return redirect("model-connection")


def _render(request: HttpRequest, form: ConnectionForm, **context: Any) -> HttpResponse:
    connection, stored = servers_connection(), store.read()
    trouble = trouble_now(default_profile())
    is_from_the_environment = bool(settings.GENERATOR)
    context |= {
        **admin.site.each_context(request),
        "title": _("Model connection"),
        "form": form,
        "usual_addresses": {name: each.at().url if each.origin else "" for name, each in SERVICES.items()},
        "is_from_the_environment": is_from_the_environment,
        "is_unreadable": stored.is_unreadable,
        "connection": connection if has_a_model() else None,
        "trouble": trouble.told(to_administrator=True) if trouble else None,
        "report": last_report(connection) if has_a_model() else None,
        "others": list(filter(None, [stored.in_use if is_from_the_environment else None, *stored.kept])),
        "studies": list(_studies()),
    }
    return render(request, "agents/calls/connection.html", context)


def _as_connected() -> dict[str, str]:
    if not (connection := store.read().in_use):
        return {}
    service, url = connection.endpoint.service, connection.endpoint.url
    return {
        "service": service.name,
        "address": "" if url == service.at().url else url,
        "model": connection.model,
    }


def _models_at(endpoint: Endpoint) -> dict[str, Any]:
    from agents.calls.providers.listing import list_models  # Its HTTP client is slow to import.

    listed, failure = list_models(endpoint, timeout=LISTING_TIMEOUT_SECONDS)
    if failure:
        return {"listing_problem": trouble_with(failure, endpoint).told(to_administrator=True)}
    models = sorted({name for name in listed if not _NOT_FOR_CHAT.search(name)})
    if not models or not endpoint.service.lists_what_can_be_asked:
        return {"listing_problem": _("This server gives no list to choose from. Type the model's id.")}
    return {"models": models}


def _studies() -> Iterator[dict[str, Any]]:
    for pin in ModelPin.objects.select_related("study", "profile").order_by("study"):
        provider = pin.profile.provider
        own, usual = endpoint_for(provider, pin.study_id), endpoint_for(provider)
        destination = destination_of(pin.study_id, provider)
        yield {
            "pin": pin,
            "destination": described(destination) if destination else own if own.is_complete else "",
            "is_connected": own.is_complete,
            "could_move_to": usual if usual.is_complete and usual.destination != own.destination else None,
        }
