from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def fill_in_classrooms(apps: Any, schema_editor: object) -> None:
    teams = apps.get_model("classroom", "Team").objects.filter(pk=models.OuterRef("team"))
    apps.get_model("classroom", "Alert").objects.update(classroom=models.Subquery(teams.values("classroom")))


class Migration(migrations.Migration):
    # PostgreSQL cannot alter a table in the transaction that changed its rows. Both steps can be repeated.
    atomic = False

    dependencies = [("classroom", "0002_alerts_for_learners")]

    operations = [
        migrations.RunPython(fill_in_classrooms, migrations.RunPython.noop),
        migrations.AlterField(
            "alert",
            "classroom",
            models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="alerts",
                to="classroom.classroom",
                verbose_name="classroom",
            ),
        ),
    ]
