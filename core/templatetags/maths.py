from django import template
from django.utils.safestring import SafeString, mark_safe

from core.text.maths import in_columns, typeset

register = template.Library()


@register.filter
def maths(text: object) -> SafeString:
    """Takes plain text, never HTML. Not for an attribute, a <title> or an <option>."""
    return mark_safe(typeset(str(text)))


@register.filter
def columns(expression: str) -> SafeString:
    return mark_safe(in_columns(expression))
