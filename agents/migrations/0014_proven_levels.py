from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0013_system_fingerprint"),
    ]

    operations = [
        migrations.AddField(
            model_name="conceptfeedback",
            name="is_proven",
            field=models.BooleanField(null=True, verbose_name="enough right answers for high"),
        ),
    ]
