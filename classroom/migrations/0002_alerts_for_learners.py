from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def owner(model: str, **options: Any) -> Any:
    return models.ForeignKey(
        on_delete=django.db.models.deletion.PROTECT,
        related_name="alerts",
        to=f"classroom.{model}",
        verbose_name=model,
        **options,
    )


class Migration(migrations.Migration):
    dependencies = [("classroom", "0001_initial")]

    operations = [
        migrations.AlterField("alert", "team", owner("team", blank=True, null=True)),
        migrations.AddField("alert", "learner", owner("learner", blank=True, null=True)),
        migrations.AddField("alert", "classroom", owner("classroom", null=True)),
    ]
