from dataclasses import dataclass

from classroom.labelling.contacts import contact_kinds
from classroom.labelling.distress import shows_distress
from classroom.labelling.names import names_someone
from classroom.labelling.spelling import tidy


@dataclass(frozen=True)
class Screening:
    """`personal` lists the kinds found, of name, phone, resident_number, email and address."""

    personal: tuple[str, ...]
    distress: bool

    @property
    def is_flagged(self) -> bool:
        return bool(self.personal) or self.distress

    @property
    def label(self) -> str:
        if self.distress:
            return "distress"
        return "personal" if self.personal else "clear"


def screen(text: str) -> Screening:
    text = tidy(text)
    name = ("name",) if names_someone(text) else ()
    return Screening(personal=name + contact_kinds(text), distress=shows_distress(text))
