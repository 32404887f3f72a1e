"""Keep each stored classroom on the version that it uses, and say which stored answers could be guessed.

Mastery itself is replayed once all migrations have run, since that takes today's models.
"""

from collections import defaultdict
from typing import Any

from django.db import migrations

AT_ONCE = 500


def keep_versions(apps: Any, schema_editor: object) -> None:
    """A classroom with no answers has no level to keep, and starts as a new one does."""
    Curriculum = apps.get_model("knowledge", "Curriculum")
    Attempt, ModelChoice, ModelVersion = (
        apps.get_model("tracing", name) for name in ["Attempt", "ModelChoice", "ModelVersion"]
    )
    classrooms = apps.get_model("classroom", "Classroom").objects.filter(model_choice=None)
    for classroom in classrooms.filter(pk__in=Attempt.objects.values("classroom")):
        chosen = Curriculum.objects.filter(classroom_links__classroom=classroom).first()
        curriculum = chosen or Curriculum.objects.get(name="default")
        version, _is_new = ModelVersion.objects.get_or_create(curriculum=curriculum, is_default=True)
        ModelChoice.objects.create(classroom=classroom, version=version)


def count_choices(apps: Any, schema_editor: object) -> None:
    attempts = apps.get_model("tracing", "Attempt").objects
    items = apps.get_model("knowledge", "Item").objects.exclude(choices="")
    by_count = defaultdict(list)
    for item in items.iterator():
        count = len(item.choices.splitlines())
        by_count[count].append(item.pk)
        if not item.generator:
            labels = [label for label in (item.code, f"item {item.pk}") if label]
            named = attempts.filter(concept=item.concept_id, item_label__in=labels, exercise=None)
            if item.owner_id:
                named = named.filter(classroom__teachers=item.owner_id)
            named.update(choices=count)
    for count, ids in by_count.items():
        for start in range(0, len(ids), AT_ONCE):
            attempts.filter(exercise__item__in=ids[start : start + AT_ONCE]).update(choices=count)


class Migration(migrations.Migration):
    dependencies = [("tracing", "0006_levels_that_hold")]

    operations = [
        migrations.RunPython(keep_versions, migrations.RunPython.noop),
        migrations.RunPython(count_choices, migrations.RunPython.noop),
    ]
