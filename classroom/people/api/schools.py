from django.db.models import QuerySet
from django_filters.rest_framework import CharFilter
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin

from classroom.integrations.records import Record, filters, reads
from classroom.integrations.resources import Resource
from classroom.integrations.scopes import Area
from classroom.models import School
from classroom.people.selectors import schools_of


class SchoolSerializer(Record):
    class Meta:
        model = School
        fields = ["id", "name"]


@reads("List schools", "Read a school")
class Schools(ListModelMixin, RetrieveModelMixin, Resource):
    """Where the caller may put a classroom: her own school and her classrooms'; for an administrator, all."""

    area = Area.CLASSROOMS
    queryset = School.objects.none()
    serializer_class = SchoolSerializer
    filterset_class = filters(name=CharFilter())

    def get_queryset(self) -> QuerySet[School]:
        return schools_of(self.user).order_by("pk")
