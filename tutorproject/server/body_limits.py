"""How large a request's body may be, judged from its headers alone."""

from importlib import import_module

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, parse_cookie
from django.urls import Resolver404, resolve

from classroom.integrations.selectors import key_for
from core.tables.limits import MAX_BYTES, MEGABYTE

# The longest prompt, all in emoji and percent-encoded, takes 48 KB.
ANYONE = 128 * 1024
STAFF = 5 * MEGABYTE // 2
UPLOAD = MAX_BYTES + MEGABYTE  # The file, and the form around it.

UPLOAD_ROUTES = {
    "admin:classroom_course_upload",
    "admin:knowledge_concept_upload",
    "admin:knowledge_curriculum_upload",
    "admin:knowledge_item_add",
    "admin:knowledge_item_change",
    "admin:knowledge_item_upload",
    "admin:knowledge_prerequisite_upload",
    "admin:library_document_replace",
    "admin:library_library_upload",
    "admin:tracing_importbatch_upload",
    "api:attempt-import-file",
    "api:course-import-file",
    "api:curriculum-import-files",
    "api:document-list",
    "api:document-replace",
    "api:item-import-file",
    "class-consent:upload",
    "quizzes:import-marks",
    "roster",
    "sittings:import",
    "verification:upload",
}


def limit_for(path: str, *, cookie: str, authorization: str) -> int:
    if not _is_staff(cookie, authorization):
        return ANYONE
    try:
        return UPLOAD if resolve(path).view_name in UPLOAD_ROUTES else STAFF
    except Resolver404:
        return STAFF


def _is_staff(cookie: str, authorization: str) -> bool:
    if authorization and (key := key_for(authorization.partition(" ")[2].strip())):
        return key.user.is_staff
    request = HttpRequest()
    session_key = parse_cookie(cookie).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    return get_user(request).is_staff
