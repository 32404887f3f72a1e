from collections.abc import Sequence
from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

Row = TypeVar("Row")


class LinkedPage(Page[Row]):
    """The page that a query parameter names, so that one screen can page through two lists."""

    def __init__(self, request: HttpRequest, parameter: str, rows: Sequence[Row], size: int) -> None:
        page = Paginator(rows, size).get_page(request.GET.get(parameter))
        super().__init__(page.object_list, page.number, page.paginator)
        self._query, self._parameter = request.GET, parameter

    def links(self) -> list[tuple[int | str, str]]:
        """Each number with its address. This page and the ellipses have none."""
        numbers = self.paginator.get_elided_page_range(self.number, on_each_side=1, on_ends=1)
        return [(n, self._address(n) if isinstance(n, int) and n != self.number else "") for n in numbers]

    def _address(self, number: int) -> str:
        query = self._query.copy()
        query[self._parameter] = str(number)
        return f"?{query.urlencode()}"
