import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("knowledge", "0002_concept_origin"),
        ("tracing", "0005_undoing_imports"),
    ]

    operations = [
        migrations.AddField(
            model_name="attempt",
            name="choices",
            field=models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="number of choices"),
        ),
        migrations.AddField(
            model_name="mastery",
            name="is_proven",
            field=models.BooleanField(db_default=False, verbose_name="enough right answers for high"),
        ),
        migrations.AddField(
            model_name="mastery",
            name="p_model",
            field=models.FloatField(db_default=0, verbose_name="the model's own P(know)"),
        ),
        migrations.AddField(
            model_name="mastery",
            name="recent",
            field=models.CharField(db_default="", editable=False, max_length=10),
        ),
        migrations.AddField(
            model_name="modelchoice",
            name="counted_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="modelchoice",
            name="declined",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tracing.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="modelchoice",
            name="levels_lowered",
            field=models.PositiveIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="modelchoice",
            name="levels_raised",
            field=models.PositiveIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="modelchoice",
            name="offered",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tracing.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="modelchoice",
            name="previous",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="tracing.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="quizquestion",
            name="choices",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="modelversion",
            name="is_default",
            field=models.BooleanField(
                default=False,
                help_text="The newest classic fit, made after an import.",
                verbose_name="automatic",
            ),
        ),
        migrations.AlterField(
            model_name="modelversion",
            name="kind",
            field=models.CharField(
                choices=[
                    ("classic", "Classic BKT"),
                    ("transformer", "BKTransformer"),
                    ("pretrained", "Pretrained BKTransformer"),
                ],
                default="classic",
                max_length=20,
                verbose_name="kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "pretrained")),
                fields=("curriculum", "fingerprint"),
                name="same_weights_once",
            ),
        ),
    ]
