from django.db.models import QuerySet
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.routers import SimpleRouter

from classroom.integrations.models import Ticket
from classroom.integrations.resources import JobSerializer, Resource


class Jobs(ListModelMixin, RetrieveModelMixin, Resource):
    """Slow work that the caller's account has started, newest first. Poll until it is done or failed."""

    area = None
    queryset = Ticket.objects.prefetch_related("jobs").order_by("-pk")
    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Ticket]:
        return super().get_queryset().filter(user=self.user)


router = SimpleRouter(use_regex_path=False)
router.register("jobs", Jobs, "job")
