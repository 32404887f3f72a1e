"""Django's error handlers: the API's error format under the API, and the usual pages elsewhere."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views import defaults

from core.api.errors import error_body

PREFIX = "/api/"


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not request.path_info.startswith(PREFIX):
        return defaults.bad_request(request, exception)
    body = error_body("parse_error", _("The request could not be read."))
    return JsonResponse(body, status=HTTPStatus.BAD_REQUEST)


def server_error(request: HttpRequest) -> HttpResponse:
    if not request.path_info.startswith(PREFIX):
        return defaults.server_error(request)
    body = error_body("server_error", _("The server failed. Its log has the cause."))
    return JsonResponse(body, status=HTTPStatus.INTERNAL_SERVER_ERROR)
