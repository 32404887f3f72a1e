import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classroom", "0011_questions_about_a_draft"),
    ]

    operations = [
        migrations.AddField(
            model_name="classroom",
            name="grade",
            field=models.PositiveSmallIntegerField(
                blank=True,
                help_text="Its units are offered first, and new learners are placed in it or the grade below.",
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(12),
                ],
                verbose_name="school grade",
            ),
        ),
    ]
