from django.db import models


class Topic(models.Model):
    """Something that a page watches. Revisions are opaque: compare them only for equality."""

    name = models.CharField(max_length=100, primary_key=True)
    revision = models.CharField(max_length=16)
    changed_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.name
