"""The curriculum that ships with TutorGate: Korean primary maths, grades 3 to 6."""

import csv
from pathlib import Path

from django.db import transaction

from knowledge.models import STARTER_CURRICULUM, Concept, Curriculum, Prerequisite, local_name


@transaction.atomic
def install_starter_curriculum() -> Curriculum:
    """One that is there already is left as it is, since an administrator may have changed it."""
    curriculum, is_new = Curriculum.objects.get_or_create(name=STARTER_CURRICULUM)
    if is_new:
        concepts = {row.pop("id"): row for row in _rows("concepts.csv")}
        stored = Concept.objects.bulk_create(
            Concept(curriculum=curriculum, code=code, **fields) for code, fields in concepts.items()
        )
        by_code = {concept.code: concept for concept in stored}
        Prerequisite.objects.bulk_create(
            Prerequisite(prerequisite=by_code[row["prerequisite"]], concept=by_code[row["concept"]])
            for row in _rows("edges.csv")
        )
    return curriculum


def generator_names() -> dict[str, str]:
    """Each generator's slug, with the name of the concept that it was written for."""
    rows = (row for row in _rows("concepts.csv") if row["generator"])
    return {row["generator"]: local_name(row["name"], row["name_en"]) for row in rows}


def _rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(__file__).with_name(name).read_text("utf-8").splitlines()))
