from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("classroom", "0010_prompt_practice_stays")]

    operations = [
        migrations.AddField(
            model_name="promptversion",
            name="is_question",
            field=models.BooleanField(default=False, verbose_name="a question about the draft"),
        ),
    ]
