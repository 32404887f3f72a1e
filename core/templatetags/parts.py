"""Parts of a live page, which are rendered again only when what they show has changed."""

import hashlib
import io
import pickle
from collections.abc import Callable
from typing import Any

from django import template
from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.db import connection
from django.db.models import Model, QuerySet
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.timezone import get_current_timezone
from django.utils.translation import get_language

from core.live.tokens import STAND_IN

register = template.Library()

# Never the shared cache: these hold pupils' words.
_parts = LocMemCache("parts", {"TIMEOUT": 300, "OPTIONS": {"MAX_ENTRIES": 3000, "CULL_FREQUENCY": 10}})


@register.simple_tag(takes_context=True)
def part(context: template.Context, name: str, **values: Any) -> SafeString:
    """Like `{% include name with … only %}`, remembered under a digest of the values' whole contents.

    So nothing has to be invalidated. A part that reads the database after all is not remembered; it must
    not read the clock.
    """
    key = _digest(name, get_language(), str(get_current_timezone()), values)
    if (html := _parts.get(key)) is None:
        queries = []

        def note_query(execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
            queries.append(sql)
            return execute(sql, *arguments)

        with connection.execute_wrapper(note_query):
            html = render_to_string(name, {**values, "csrf_token": STAND_IN})
        if not (queries or settings.DEBUG):
            _parts.set(key, html)
    return mark_safe(html.replace(STAND_IN, str(context.get("csrf_token", ""))) if STAND_IN in html else html)


class _Contents(pickle.Pickler):
    """Writes out what has been read from the database, and nothing of how. It is never read back."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Model):
            return type(value), (), {**vars(value), "_state": value._state.fields_cache}
        if isinstance(value, QuerySet):
            return list, (), list(value)
        return NotImplemented


def _digest(*values: object) -> str:
    written = io.BytesIO()
    _Contents(written, pickle.HIGHEST_PROTOCOL).dump(values)
    return hashlib.blake2b(written.getbuffer(), digest_size=16).hexdigest()
