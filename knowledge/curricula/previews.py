"""What the upload pages show of a graph or of items before they are saved."""

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from core.uploads import Preview, Sample
from knowledge.curricula.actions.graph_import import GraphReport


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
            as_headings(_("concept id"), _("name"), _("school grade"), _("achievement standard")),
            ((each.code, each.name, each.grade, each.standard) for each in report.listed),
            report.concepts,
            caption=_("Concepts"),
            has_maths=True,
        ),
        Sample(
            as_headings(_("learned first"), "", _("leads to")),
            ((first.name, "→", second.name) for first, second in report.links),
            report.edges,
            caption=capfirst(_("prerequisites")),
            has_maths=True,
        ),
    ]
    return Preview(summary, samples, report.ignored, warnings)


def as_headings(*labels: str) -> list[str]:
    return [capfirst(label) for label in labels]
