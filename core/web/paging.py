"""Admin lists that cost the same however long their table grows."""

from functools import cached_property
from typing import Any

from django.contrib.admin.views.main import PAGE_VAR
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

COUNTED_AHEAD = 1000
# Beyond any table, and within the integers that a LIMIT takes.
_LAST_PAGE = 10**9


class MoreThan(int):
    """A count that stopped early. It says so wherever the admin prints it."""

    def __str__(self) -> str:
        return f"{int(self)}+"


class CappedPaginator(Paginator):
    """Counts only some way past the page in view, so that paging on still reaches every row."""

    object_list: QuerySet[Any]

    def __init__(self, rows: QuerySet[Any], per_page: int, *args: Any, page: int, **kwargs: Any) -> None:
        super().__init__(rows, per_page, *args, **kwargs)
        self.cap = (page - 1) * per_page + COUNTED_AHEAD

    @cached_property
    def count(self) -> int:
        found = self.object_list.order_by().values("pk")[: self.cap + 1].count()
        return MoreThan(self.cap) if found > self.cap else found


class LongList:
    """For the admin of a table that grows with use."""

    show_full_result_count = False

    def get_paginator(self, request: HttpRequest, *args: Any, **kwargs: Any) -> CappedPaginator:
        return CappedPaginator(*args, page=_page_asked_for(request), **kwargs)


def _page_asked_for(request: HttpRequest) -> int:
    """An admin list and an autocomplete field use different query parameters for the page."""
    try:
        return min(max(int(request.GET.get(PAGE_VAR) or request.GET.get("page", "1")), 1), _LAST_PAGE)
    except ValueError:
        return 1
