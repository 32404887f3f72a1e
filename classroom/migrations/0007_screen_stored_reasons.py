"""Reasons and closing lines had no flags of their own: they were screened each time that they were printed.

The rules and their alerts flag them now, since a portfolio may be printed before the models have read them.
"""

from typing import Any

from django.db import migrations

from classroom.labelling import screen_by_rules

TEXT_FIELDS = {"judgment": "reason", "reflection": "text", "peerreturn": "reason", "review": "reason"}


def screen_stored_reasons(apps: Any, _editor: Any) -> None:
    alerts = apps.get_model("classroom", "Alert").objects.filter(source_type__app_label="classroom")
    alerted = set(alerts.values_list("source_type__model", "source_id"))
    for name, field in TEXT_FIELDS.items():
        rows = apps.get_model("classroom", name).objects
        rows.exclude(**{field: ""}).update(is_unscreened=True)
        for pk, text in list(rows.values_list("pk", field)):
            found, has_alert = screen_by_rules(text), (name, pk) in alerted
            if found.is_flagged or has_alert:
                rows.filter(pk=pk).update(
                    personal_data=list(found.personal),
                    shows_distress=found.distress or has_alert,
                    is_harmful=found.harmful,
                )


class Migration(migrations.Migration):
    dependencies = [("classroom", "0006_screening")]

    operations = [migrations.RunPython(screen_stored_reasons, migrations.RunPython.noop)]
