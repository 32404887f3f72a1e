"""Refuses, once for every route, what no database or serializer could take."""

import math
import re
from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.parsers import JSONParser

DEEPEST = 32
_NUL_OR_HALF_A_PAIR = re.compile("[\0\ud800-\udfff]")


class StorableJSONParser(JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            data = super().parse(*args, **kwargs)
        except RecursionError:
            raise _too_deep() from None
        check_storable(data)
        return data


def is_storable(text: str) -> bool:
    return not _NUL_OR_HALF_A_PAIR.search(text)


def check_storable(value: Any, path: tuple[str | int, ...] = ()) -> None:
    if isinstance(value, dict):
        for name in value:
            check_storable(name, path)
        _check_members(value.items(), path)
    elif isinstance(value, list):
        _check_members(enumerate(value), path)
    elif isinstance(value, str) and not is_storable(value):
        raise _invalid(path, _("This text holds a character that cannot be stored."))
    elif isinstance(value, float) and not math.isfinite(value):  # 1e999 is valid JSON.
        raise _invalid(path, _("This number is too large."))


def _check_members(members: Iterable[tuple[str | int, Any]], path: tuple[str | int, ...]) -> None:
    if len(path) >= DEEPEST:
        raise _too_deep()
    for name, member in members:
        check_storable(member, (*path, name))


def _invalid(path: tuple[str | int, ...], message: str) -> ValidationError:
    return ValidationError({".".join(map(str, path)): message})


def _too_deep() -> ParseError:
    return ParseError(_("JSON may be nested up to %(count)d levels deep.") % {"count": DEEPEST})
