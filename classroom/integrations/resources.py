"""The base of every route: scopes, idempotency, and 202 for slow work."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from http import HTTPStatus
from typing import Any, ClassVar

from django.db import transaction
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from classroom.integrations import idempotency
from classroom.integrations.actions import issue_ticket
from classroom.integrations.models import Ticket
from classroom.integrations.scopes import Area
from classroom.models import User
from classroom.people.access import user_of
from core.api.fields import LARGEST_ID
from core.api.parsers import check_storable, is_storable
from core.api.permissions import Staff
from core.api.views import CredentialsFirst
from core.jobs import collecting_jobs
from core.jobs.models import Job


class JobSerializer(serializers.ModelSerializer[Ticket]):
    url = serializers.HyperlinkedIdentityField("api:job-detail")
    status = serializers.ChoiceField(Job.Status.values, read_only=True)
    error = serializers.CharField(read_only=True, help_text="Empty unless the job failed.")
    result = serializers.SerializerMethodField(help_text="Where to fetch the outcome.")

    class Meta:
        model = Ticket
        fields = ["id", "url", "status", "error", "result", "created_at"]
        read_only_fields = fields

    def get_result(self, ticket: Ticket) -> str:
        return self.context["request"].build_absolute_uri(ticket.result_path)


class Resource(CredentialsFirst, GenericViewSet):
    """A subclass names its `area`, and narrows its rows to those that `self.user` may see.

    A write may run inside a transaction, so it must be short: slow work goes through `accepted`.
    """

    area: ClassVar[Area | None]  # None is open to any key.
    # Actions that are posted only because their input is large. They store nothing.
    stateless_actions: ClassVar[Collection[str]] = ()
    # Actions whose reply holds a secret, and so is never kept for a replay. They must be safe to repeat.
    secret_actions: ClassVar[Collection[str]] = ()
    permission_classes = [Staff]
    lookup_value_converter = "int"

    @property
    def user(self) -> User:
        return user_of(self.request)

    def is_write(self, method: str) -> bool:
        return method not in SAFE_METHODS and self.action not in self.stateless_actions

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        write = self.is_write(request.method)
        if request.auth and self.area and not request.auth.allows(self.area, write=write):
            message = _("This key lacks the scope %(scope)s.") % {"scope": self.area.scope(write=write)}
            raise PermissionDenied(message)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if not all(map(_could_name_a_row, kwargs.values())):
            raise NotFound
        check_storable({name: "".join(values) for name, values in request.query_params.lists()})
        if "Transfer-Encoding" in request.headers:  # DRF would take a body without a length for an empty one.
            request.META["CONTENT_LENGTH"] = str(len(request.body))
        if self.action in self.secret_actions:
            return
        if self.action and self.is_write(request.method) and request.headers.get(idempotency.HEADER):
            method = request.method.lower()
            setattr(self, method, partial(self._write_once, getattr(self, method)))

    def validated(self, serializer_class: type[serializers.BaseSerializer]) -> Any:
        """The request's body, checked."""
        serializer = serializer_class(data=self.request.data, context=self.get_serializer_context())
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data

    def edited(self) -> Any:
        """The route's row with the body's changes made to it, for an action to check and save."""
        row = self.get_object()
        changes = self.get_serializer(row, self.request.data, partial=True)
        changes.is_valid(raise_exception=True)
        for field, value in changes.validated_data.items():
            setattr(row, field, value)
        return row

    def show(self, row: Any, status: HTTPStatus = HTTPStatus.OK) -> Response:
        return Response(self.get_serializer(row).data, status)

    def accepted(self, start: Callable[[], str]) -> Response:
        """`start` calls an action that enqueues jobs, and returns the path at which their outcome will be."""
        with transaction.atomic(), collecting_jobs() as jobs:
            return self.pending(jobs, result_path=start())

    def pending(self, jobs: Iterable[Job], result_path: str) -> Response:
        """202 for jobs that are already enqueued."""
        ticket = issue_ticket(self.user, jobs, result_path)
        body = JobSerializer(ticket, context=self.get_serializer_context()).data
        return Response(body, HTTPStatus.ACCEPTED, headers={"Location": body["url"]})

    def _write_once(self, handler: Callable[..., Response], request: Request, **kwargs: Any) -> Response:
        def write() -> Response:
            try:
                return handler(request, **kwargs)
            except Exception as error:
                return self.handle_exception(error)

        return idempotency.answer_once(request, write)


def _could_name_a_row(value: int | str) -> bool:
    return value <= LARGEST_ID if isinstance(value, int) else is_storable(str(value))
