from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_job_holder_and_failures"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="timed_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
