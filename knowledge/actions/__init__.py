from knowledge.actions.curricula import (
    ResolvedConcepts,
    assign_curriculum,
    carry_concepts,
    get_or_create_curriculum,
    resolve_concepts,
)
from knowledge.actions.graph_import import GraphReport, import_graph
from knowledge.actions.items import generate_item

__all__ = [
    "GraphReport",
    "ResolvedConcepts",
    "assign_curriculum",
    "carry_concepts",
    "generate_item",
    "get_or_create_curriculum",
    "import_graph",
    "resolve_concepts",
]
