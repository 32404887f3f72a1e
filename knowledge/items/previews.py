from django.forms import model_to_dict
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from core.uploads import Preview, Sample
from knowledge.curricula.previews import as_headings
from knowledge.items.actions.item_import import ItemPlan
from knowledge.models import Item


def item_preview(item: Item, answer: str = "") -> str:
    """The item as pupils see it, with all its hints."""
    return render_to_string("knowledge/items/preview.html", {"item": item, "answer": answer})


def items_preview(plan: ItemPlan) -> Preview:
    headings = as_headings(
        _("concept"), pgettext("item", "question"), _("right answer"), _("Kind of question"), _("On saving")
    )
    rows = (
        (item.concept, item, item.local_answer, item.get_kind_display(), _change(item, stored))
        for item, stored in plan.pairs
    )
    summary = _("Items: %(added)d new, %(updated)d changing, %(unchanged)d already there.")
    sample = Sample(headings, rows, len(plan.pairs), has_maths=True)
    return Preview([summary % vars(plan.report())], [sample], plan.ignored)


def _change(item: Item, stored: Item | None) -> str:
    if stored is None:
        return pgettext("import", "New")
    is_same = model_to_dict(item) == model_to_dict(stored)
    return pgettext("import", "Already there") if is_same else pgettext("import", "Changes")
