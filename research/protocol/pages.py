from http import HTTPStatus
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from classroom.models import Study
from core.errors import Refusal


def study_page(
    request: HttpRequest,
    study: Study | None,
    template: str,
    *,
    refusal: Refusal | None = None,
    **context: Any,
) -> HttpResponse:
    """A page inside the admin. Unless given a `title`, it has the study's name."""
    frame = {**admin.site.each_context(request), "study": study, "title": str(study), "refusal": refusal}
    return render(request, template, frame | context, status=refusal.status if refusal else HTTPStatus.OK)
