"""What the upload pages show of a graph or of items before they are saved."""

from django.forms import model_to_dict
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from core.uploads import Preview, Sample
from knowledge.actions import GraphReport
from knowledge.actions.item_import import ItemPlan
from knowledge.models import Item


def graph_preview(report: GraphReport) -> Preview:
    counts = [
        (_("Concepts: %(new)d new, %(old)d already there."), report.new_concepts, report.concepts),
        (_("Prerequisites: %(new)d new, %(old)d already there."), report.new_edges, report.edges),
    ]
    summary = [text % {"new": new, "old": total - new} for text, new, total in counts]
    warnings = report.warnings()
    if report.removed_edges:
        message = _("Earlier prerequisites that will be removed: %(count)d.")
        warnings.insert(0, message % {"count": report.removed_edges})
    samples = [
        Sample(
            _headings(_("concept id"), _("name"), _("school grade"), _("achievement standard")),
            ((each.code, each.name, each.grade, each.standard) for each in report.listed),
            report.concepts,
            caption=_("Concepts"),
        ),
        Sample(
            _headings(_("learned first"), "", _("leads to")),
            ((first.name, "→", second.name) for first, second in report.links),
            report.edges,
            caption=capfirst(_("prerequisites")),
        ),
    ]
    return Preview(summary, samples, report.ignored, warnings)


def items_preview(plan: ItemPlan) -> Preview:
    headings = _headings(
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


def _headings(*labels: str) -> list[str]:
    return [capfirst(label) for label in labels]
