from django import template
from django.utils.translation import gettext_lazy as _

from research.analysis.statistics.agreement import Gap
from research.coding.selectors.results import Agreement

register = template.Library()

GAPS = {
    Gap.NO_RATINGS: _("Nothing to count."),
    Gap.ONE_CATEGORY: _("Undefined: every rating is the same category."),
    Gap.NO_SPREAD: _("No interval: agreement is total, or one side never varied."),
    Gap.UNSETTLED: _("Shown once coding is closed and adjudicated."),
}


@register.filter
def gap_in_words(gap: Gap) -> str:
    return str(GAPS[gap])


@register.filter
def labelled_rows(agreement: Agreement) -> list[tuple[str, list[int]]]:
    labels = (category["label"] for category in agreement.dimension.categories)
    return list(zip(labels, agreement.table, strict=True))
