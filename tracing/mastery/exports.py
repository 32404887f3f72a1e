from typing import TYPE_CHECKING

from classroom.models import Classroom
from core.tables import write_csv
from tracing.mastery.selectors import levels_in

if TYPE_CHECKING:
    from _typeshed import SupportsWrite


def write_mastery(out: "SupportsWrite[str]", classroom: Classroom, *, bom: bool = False) -> None:
    masteries = levels_in(classroom).values_list(
        "learner__code", "concept__code", "attempts", "p_know", "level"
    )
    places = {code: place for place, code in enumerate(classroom.learners.values_list("code", flat=True))}
    # Concepts are sorted here, since databases differ in how they sort text.
    ordered = sorted(masteries, key=lambda row: (places.get(row[0], len(places)), row))
    rows = (
        (learner, concept, attempts, f"{p_know:.6f}", level)
        for learner, concept, attempts, p_know, level in ordered
    )
    write_csv(out, ["learner", "concept", "attempts", "p_know", "level"], rows, bom=bom)
