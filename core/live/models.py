from django.db import models


class Topic(models.Model):
    """Something that a page watches, or a part of it. Compare revisions only for equality."""

    name = models.CharField(max_length=100, primary_key=True)
    revision = models.CharField(max_length=16)
    changed_at = models.DateTimeField(db_index=True)
    # For a part, the name of its topic.
    whole = models.CharField(max_length=100, blank=True, default="", db_default="", db_index=True)

    def __str__(self) -> str:
        return self.name
