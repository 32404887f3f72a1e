"""The serializers for an answer, shared by pupils' questions and teachers' trial questions."""

from rest_framework import serializers

from agents.models import DocumentState, Turn


class CitationSerializer(serializers.Serializer):
    number = serializers.IntegerField()
    document = serializers.IntegerField(
        source="document_id", allow_null=True, help_text="It may since have been deleted."
    )
    document_state = serializers.ChoiceField(DocumentState.choices, help_text="What has become of it since.")
    file = serializers.CharField()
    page = serializers.IntegerField(allow_null=True, help_text="Null where the format has no pages.")
    heading = serializers.CharField()
    paragraph = serializers.IntegerField(allow_null=True)
    quote = serializers.CharField()


class LayoutSerializer(serializers.Serializer):
    lead = serializers.CharField(help_text="A line that leads in.")
    head = serializers.ListField(
        child=serializers.CharField(),
        help_text="Column headings. Without them, a row's first cell is its label.",
    )
    rows = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    items = serializers.ListField(child=serializers.CharField())


class ClaimSerializer(serializers.Serializer):
    text = serializers.CharField()
    citations = serializers.ListField(child=serializers.IntegerField(), help_text="Their numbers.")
    is_quote = serializers.BooleanField(help_text="Whether these are the document's own words.")
    layout = LayoutSerializer(allow_null=True, help_text="The same as a table or a list, if it is one.")


class CalculationSerializer(serializers.Serializer):
    tool = serializers.CharField()
    title = serializers.CharField()
    inputs = serializers.DictField(child=serializers.CharField())
    understood = serializers.ListField(child=serializers.CharField())
    working = serializers.ListField(child=serializers.CharField())
    result = serializers.CharField()


class AnsweredSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    question = serializers.CharField()
    language = serializers.CharField()
    status = serializers.ChoiceField(Turn.State.choices, source="state")
    answer = serializers.CharField(help_text="Plain text, with [1] after what citation 1 supports.")
    answerable = serializers.BooleanField(help_text="False until answered, and if the documents do not say.")
    is_outdated = serializers.BooleanField(help_text="It cites a document that is now replaced or deleted.")
    claims = ClaimSerializer(many=True, help_text="The answer in parts.")
    citations = CitationSerializer(many=True)
    calculations = CalculationSerializer(many=True)
    writer = serializers.ChoiceField(Turn.Writer.choices)
    fallback = serializers.CharField(help_text="Why the model's answer, or its first, was not used.")
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)
