import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _


class Problem(models.TextChoices):
    UNREACHABLE = "unreachable", _("Neo4j cannot be reached. Check NEO4J_URI and that the server is running.")
    SIGN_IN = "sign_in", _("Neo4j refused the sign-in. Check NEO4J_USERNAME and NEO4J_PASSWORD.")
    ADDRESS = "address", _("NEO4J_URI must look like bolt://localhost:7687.")
    REFUSED = "refused", _("Neo4j refused a query. The server's log says why.")


class GraphCopy(models.Model):
    """What every process knows about the copy. There is one row, from when Neo4j is first configured."""

    # Tells this installation's nodes from those of another that shares the server.
    site = models.UUIDField(default=uuid.uuid4)
    # New for each attempt at copying, so it is that attempt's fencing token too.
    version = models.UUIDField(default=uuid.uuid4)
    is_complete = models.BooleanField(default=False)
    problem = models.CharField(max_length=20, choices=Problem, blank=True)
    failed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_graph_copy")]

    def __str__(self) -> str:
        return str(self.version)


class GraphChange(models.Model):
    """While a row is here, the graph may differ from the copy. Triggers write it; copying deletes it."""

    def __str__(self) -> str:
        return f"#{self.pk}"
