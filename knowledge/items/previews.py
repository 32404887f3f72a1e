from django.forms import model_to_dict
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from core.uploads import Preview, Sample
from knowledge.curricula.previews import as_headings
from knowledge.items.actions.item_import import ItemPlan
from knowledge.models import Item


def items_preview(plan: ItemPlan) -> Preview:
    headings = as_headings(
        _("concept"), pgettext("item", "question"), _("right answer"), _("Kind of question"), _("On saving")
    )
    rows = (
        (item.concept, item, item.local_answer, item.get_kind_display(), _change(item, stored))
        for item, stored in plan.pairs
    )
    summary = _("Items: %(added)d new, %(updated)d changing, %(unchanged)d already there.")
    return Preview([summary % vars(plan.report())], [Sample(headings, rows, len(plan.pairs))], plan.ignored)


def _change(item: Item, stored: Item | None) -> str:
    if stored is None:
        return pgettext("import", "New")
    is_same = model_to_dict(item) == model_to_dict(stored)
    return pgettext("import", "Already there") if is_same else pgettext("import", "Changes")
