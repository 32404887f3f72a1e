from django import template
from django.utils.html import format_html

from classroom.models import Learner
from classroom.people.avatars import animal_of

register = template.Library()


@register.simple_tag
def avatar(learner: Learner) -> str:
    animal = animal_of(learner)
    return format_html('<span class="avatar" role="img" aria-label="{}">{}</span>', animal.name, animal.emoji)
