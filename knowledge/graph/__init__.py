"""The three fixed questions that feedback may ask of the prerequisite graph.

The contract, for any store that serves them: a query takes a concept's primary key and returns plain
values. Each concept found appears once, with its shortest path from the concept asked about (of equal
paths, the first by ids). Results are ordered by distance and then by id, compared by code point. A walk
never returns to a concept that it has seen, so cycles end, and no concept is its own prerequisite.
"""

from knowledge.graph.queries import (
    Session,
    get_advanced_concepts,
    get_current_concept,
    get_prerequisites,
    session,
)
from knowledge.graph.values import Found, Node

__all__ = [
    "Found",
    "Node",
    "Session",
    "get_advanced_concepts",
    "get_current_concept",
    "get_prerequisites",
    "session",
]
