from django import template
from django.utils.html import format_html

from classroom.models import Learner
from classroom.people.avatars import animal_of

register = template.Library()


@register.simple_tag
def avatar(learner: Learner) -> str:
    animal = animal_of(learner)
    # U+FE0F asks for the coloured picture where a text font also has the character.
    html = '<span class="avatar" role="img" aria-label="{}">{}\ufe0f</span>'
    return format_html(html, animal.name, animal.emoji)
