from knowledge.actions.curricula import (
    ResolvedConcepts,
    assign_curriculum,
    carry_concepts,
    get_or_create_curriculum,
    resolve_concepts,
)
from knowledge.actions.graph_import import GraphReport, import_graph

__all__ = [
    "GraphReport",
    "ResolvedConcepts",
    "assign_curriculum",
    "carry_concepts",
    "get_or_create_curriculum",
    "import_graph",
    "resolve_concepts",
]
