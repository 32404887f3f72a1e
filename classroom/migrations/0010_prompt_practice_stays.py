"""Lessons that are about writing prompts keep the bare prompt and the guard. The rest get their task sent."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Q


def mark_prompt_practice(apps: Apps, _editor: object) -> None:
    Lesson = apps.get_model("classroom", "Lesson")
    shipped = Lesson.objects.exclude(course__slug="")
    telling = Lesson.objects.filter(
        Q(task_ko__in=shipped.values("task_ko"))  # A shipped course, or a copy of one
        | Q(title_ko__in=shipped.values("title_ko"))
        | ~Q(treatment_mode="loop")
        | Q(slots__isnull=False)
        | Q(runs__classroom__study__isnull=False)
    )
    Lesson.objects.filter(course__in=set(telling.values_list("course", flat=True))).update(
        style="prompt_only"
    )


class Migration(migrations.Migration):
    dependencies = [("classroom", "0009_own_lessons")]

    operations = [migrations.RunPython(mark_prompt_practice, migrations.RunPython.noop)]
