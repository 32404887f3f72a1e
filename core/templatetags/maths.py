from django import template
from django.utils.html import conditional_escape

register = template.Library()


@register.filter
def maths(text: object) -> str:
    return conditional_escape(text)
