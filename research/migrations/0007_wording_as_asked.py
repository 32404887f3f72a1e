from typing import Any

from django.db import migrations, models
from django.db.models import OuterRef, Subquery


def copy_wordings(apps: Any, schema_editor: Any) -> None:
    questions = apps.get_model("research", "TestQuestion").objects.filter(pk=OuterRef("question"))
    answers = apps.get_model("research", "TestAnswer").objects.using(schema_editor.connection.alias)
    answers.update(question_text=Subquery(questions.values("text")))


class Migration(migrations.Migration):
    dependencies = [("research", "0006_screening")]

    operations = [
        migrations.AddField("testanswer", "question_text", models.TextField(default="", editable=False)),
        migrations.RunPython(copy_wordings, migrations.RunPython.noop),
    ]
