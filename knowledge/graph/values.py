from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from knowledge.models import local_name


@dataclass(frozen=True)
class Node:
    pk: int
    code: str
    name: str
    name_en: str

    @property
    def local_name(self) -> str:
        return local_name(self.name, self.name_en)


@dataclass(frozen=True)
class Found:
    """`path` starts at the concept asked about and ends at the concept found."""

    path: tuple[Node, ...]

    @property
    def node(self) -> Node:
        return self.path[-1]


class Direction(Enum):
    BACK = "back"
    ON = "on"


class Store(Protocol):
    def node(self, pk: int) -> Node | None: ...

    def neighbours(self, pks: Collection[int], direction: Direction) -> Mapping[int, Sequence[Node]]:
        """The concepts one step from each of these, in any order."""
