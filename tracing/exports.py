from typing import TYPE_CHECKING

from classroom.models import Classroom
from core.tables import write_csv
from tracing.selectors import masteries_in, thresholds_of

if TYPE_CHECKING:
    from _typeshed import SupportsWrite


def write_mastery(out: "SupportsWrite[str]", classroom: Classroom, *, bom: bool = False) -> None:
    thresholds = thresholds_of(classroom)
    masteries = masteries_in(classroom).values_list("learner__code", "concept__code", "attempts", "p_know")
    rows = (
        (learner, concept, attempts, f"{p_know:.6f}", thresholds.level(attempts, p_know).value)
        for learner, concept, attempts, p_know in sorted(masteries)  # Databases differ in how they sort text.
    )
    write_csv(out, ["learner", "concept", "attempts", "p_know", "level"], rows, bom=bom)
