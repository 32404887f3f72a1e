"""The curriculum that ships with TutorGate: Korean primary maths, grades 3 to 6."""

import csv
from pathlib import Path

from knowledge.models import local_name


def generator_names() -> dict[str, str]:
    """Each generator's slug, with the name of the concept that it was written for."""
    rows = (row for row in starter_rows("concepts.csv") if row["generator"])
    return {row["generator"]: local_name(row["name"], row["name_en"]) for row in rows}


def starter_rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(__file__).with_name(name).read_text("utf-8").splitlines()))
