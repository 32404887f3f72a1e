from typing import Any

from django.db import migrations, models
from django.db.models import Q

from knowledge.curricula.starter import starter_rows

# Any other concept that has no generator had it taken away by an administrator.
NEWLY_GENERATED = {
    "M3-05", "M3-06", "M3-07", "M3-27", "M4-04", "M4-11", "M4-12", "M4-20", "M4-26", "M4-28", "M4-29",
    "M5-29", "M5-30", "M5-34", "M6-18", "M6-24", "M6-25",
}  # fmt: skip
UNIT = ["semester", "unit", "unit_en"]


def complete_the_starter(apps: Any, _editor: Any) -> None:
    """A concept that an administrator has turned into another, or moved to another grade, is left alone."""
    concepts = apps.get_model("knowledge", "Concept").objects
    shipped = {row["id"]: row for row in starter_rows("concepts.csv")}
    starter = Q(curriculum__name="starter") | Q(origin__curriculum__name="starter")
    for concept in concepts.filter(starter, is_placeholder=False).select_related("origin"):
        row = shipped.get((concept.origin or concept).code)
        if not row or not any(getattr(concept, key) == row[key] for key in ("name", "name_en", "generator")):
            continue
        changes = {key: row[key] for key in UNIT} if concept.grade == row["grade"] else {}
        if row["id"] in NEWLY_GENERATED and not concept.generator:
            changes["generator"] = row["generator"]
        concepts.filter(pk=concept.pk).update(**changes)


class Migration(migrations.Migration):
    dependencies = [
        ("knowledge", "0003_hints_figures_and_mistakes"),
    ]

    operations = [
        migrations.AddField(
            model_name="concept",
            name="semester",
            field=models.CharField(blank=True, max_length=255, verbose_name="semester"),
        ),
        migrations.AddField(
            model_name="concept",
            name="unit",
            field=models.CharField(blank=True, max_length=255, verbose_name="textbook unit"),
        ),
        migrations.AddField(
            model_name="concept",
            name="unit_en",
            field=models.CharField(blank=True, max_length=255, verbose_name="unit's English name"),
        ),
        migrations.RunPython(complete_the_starter, migrations.RunPython.noop),
    ]
