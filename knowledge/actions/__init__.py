from knowledge.actions.curricula import (
    ResolvedConcepts,
    assign_curriculum,
    carry_concepts,
    get_or_create_curriculum,
    resolve_concepts,
)
from knowledge.actions.graph_edits import add_prerequisite, check_edge, copy_curriculum, save_concept
from knowledge.actions.graph_import import GraphReport, import_graph
from knowledge.actions.item_import import ItemReport, import_items
from knowledge.actions.items import check_item, generate_item, save_item

__all__ = [
    "GraphReport",
    "ItemReport",
    "ResolvedConcepts",
    "add_prerequisite",
    "assign_curriculum",
    "carry_concepts",
    "check_edge",
    "check_item",
    "copy_curriculum",
    "generate_item",
    "get_or_create_curriculum",
    "import_graph",
    "import_items",
    "resolve_concepts",
    "save_concept",
    "save_item",
]
