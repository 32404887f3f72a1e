from django.utils.translation import gettext as _
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from classroom.integrations.scopes import Area


def require_library_scope(request: Request, *, write: bool) -> None:
    """A key for lessons alone must not reach a library's documents by way of a course."""
    if request.auth and not request.auth.allows(Area.LIBRARY, write=write):
        message = _("This key lacks the scope %(scope)s.")
        raise PermissionDenied(message % {"scope": Area.LIBRARY.scope(write=write)})
