from django import template

from knowledge.calculators.figures import won

register = template.Library()
register.filter("won", won)
