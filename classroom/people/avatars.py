"""The animal beside a learner's code, by which she finds her card and her turn."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from classroom.models import Learner

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Animal(NamedTuple):
    emoji: str
    name: "StrOrPromise"


# Emoji need no download. Printed cards show them, so changing this list would outdate every card.
ANIMALS = [
    Animal("🐶", _("puppy")),
    Animal("🐱", _("cat")),
    Animal("🐰", _("rabbit")),
    Animal("🦊", _("fox")),
    Animal("🐻", _("bear")),
    Animal("🐼", _("panda")),
    Animal("🐨", _("koala")),
    Animal("🐯", _("tiger")),
    Animal("🦁", _("lion")),
    Animal("🐸", _("frog")),
    Animal("🐧", _("penguin")),
    Animal("🦉", _("owl")),
    Animal("🐢", _("turtle")),
    Animal("🐬", _("dolphin")),
    Animal("🦋", _("butterfly")),
    Animal("🐙", _("octopus")),
    Animal("🐘", _("elephant")),
    Animal("🐝", _("bee")),
    Animal("🐴", _("horse")),
    Animal("🦀", _("crab")),
    Animal("🐹", _("hamster")),
    Animal("🐳", _("whale")),
    Animal("🦌", _("deer")),
    Animal("🐥", _("chick")),
    Animal("🐞", _("ladybird")),
    Animal("🦄", _("unicorn")),
    Animal("🐑", _("sheep")),
    Animal("🦅", _("eagle")),
    Animal("🐠", _("fish")),
    Animal("🐊", _("crocodile")),
    Animal("🦒", _("giraffe")),
    Animal("🦆", _("duck")),
    Animal("🦔", _("hedgehog")),
    Animal("🦈", _("shark")),
    Animal("🦓", _("zebra")),
    Animal("🐫", _("camel")),
    Animal("🦕", _("dinosaur")),
    Animal("🐺", _("wolf")),
    Animal("🦏", _("rhino")),
    Animal("🐲", _("dragon")),
]


def animal_of(learner: Learner) -> Animal:
    """Her id picks it. If an earlier classmate has that one, she gets the next that is free.

    So newcomers change nobody's animal, and a class repeats one only after using them all.
    """
    earlier = Learner.objects.filter(classroom=learner.classroom_id, pk__lt=learner.pk).order_by("pk")
    taken: list[int] = []
    for pk in [*earlier.values_list("pk", flat=True)[: len(ANIMALS)], learner.pk]:
        places = [(pk + step) % len(ANIMALS) for step in range(len(ANIMALS))]
        taken.append(next((place for place in places if place not in taken), places[0]))
    return ANIMALS[taken[-1]]
