from django.forms import model_to_dict
from django.utils.translation import gettext as _

from core.errors import Refusal
from knowledge.generators import GENERATORS, draft_item
from knowledge.models import Concept, Item


def generate_item(concept: Concept, seed: int | str) -> Item:
    """The concept's question for this seed. A question that came up before is the same stored item."""
    if concept.generator not in GENERATORS:
        raise Refusal(_("“%(name)s” has no question generator.") % {"name": concept.local_name})
    draft = draft_item(concept.generator, seed)
    fields = model_to_dict(draft, exclude=["id", "concept", "owner"]) | {"generator": draft.generator}
    generated = Item.objects.exclude(generator="")
    return generated.get_or_create(concept=concept, question=draft.question, defaults=fields)[0]
