"""A teacher's answers to an offer on her mastery page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from classroom.models import Classroom
from classroom.people.access import teacher_action, user_of
from core.web.http import done
from knowledge.curricula.selectors import curriculum_of
from tracing.models import ModelVersion
from tracing.versions.actions.activation import request_activation
from tracing.versions.actions.offers import decline_offer


@teacher_action
def use(request: HttpRequest, classroom: Classroom, version_id: int) -> HttpResponse:
    request_activation(classroom, _version(classroom, version_id), by=user_of(request))
    return done(request, "mastery:home", classroom.pk)


@teacher_action
def decline(request: HttpRequest, classroom: Classroom, version_id: int) -> HttpResponse:
    decline_offer(classroom, _version(classroom, version_id), by=user_of(request))
    return done(request, "mastery:home", classroom.pk)


def _version(classroom: Classroom, version_id: int) -> ModelVersion:
    return get_object_or_404(curriculum_of(classroom).model_versions, pk=version_id)
