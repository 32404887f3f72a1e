from rest_framework import serializers

from classroom.models import Event


class EventSerializer(serializers.ModelSerializer[Event]):
    """The same in the feed and in a webhook's message."""

    def get_fields(self) -> dict[str, serializers.Field]:
        # Declared here because `data` is also an attribute of every serializer.
        data = serializers.DictField(read_only=True, help_text="Ids, decisions and digests. No free text.")
        return {**super().get_fields(), "data": data}

    class Meta:
        model = Event
        fields = ["id", "classroom", "serial", "kind", "actor", "data", "created_at", "previous_hash", "hash"]
        read_only_fields = fields
