from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classroom.integrations.records import ClassroomRows, Record, filters, is_set, reads, verb
from classroom.models import Alert, AlertNote
from classroom.safety.actions.flags import MAX_NOTE_LENGTH, acknowledge_alert, add_note


class AlertNoteSerializer(Record):
    class Meta:
        model = AlertNote
        fields = ["id", "teacher", "text", "created_at", "redacted_at"]


class NewAlertNoteSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=MAX_NOTE_LENGTH, help_text="What was done.")


class AlertSerializer(Record):
    source_type = serializers.CharField(source="source_type.model", help_text="The kind of row written in.")
    text = serializers.CharField(source="source.written", default="", help_text="Empty once it is erased.")
    notes = AlertNoteSerializer(many=True)

    class Meta:
        model = Alert
        fields = [
            *("id", "classroom", "team", "learner", "source_type", "source_id", "text"),
            *("created_at", "seen_at", "mistaken_at", "notes"),
        ]


@reads("List distress alerts", "Read a distress alert")
class Alerts(ClassroomRows):
    """Signs of distress in what a team or a learner wrote."""

    queryset = Alert.objects.select_related("source_type").prefetch_related("source", "notes").order_by("pk")
    serializer_class = AlertSerializer
    filterset_class = filters(
        classroom="classroom", team="team", learner="learner", is_seen=is_set("seen_at")
    )

    @verb("Mark an alert as seen")
    def acknowledge(self, request: Request, pk: int) -> Response:
        """This takes it off the teacher's desk, so call it only when a person has read it."""
        return self.carry_out(acknowledge_alert)

    @verb("Add a note of what was done", request=NewAlertNoteSerializer)
    def note(self, request: Request, pk: int) -> Response:
        """It also marks the alert as seen."""
        return self.carry_out(add_note, body=NewAlertNoteSerializer)
