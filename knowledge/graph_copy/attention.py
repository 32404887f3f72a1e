"""What the admin's home page says about the graph's copy in Neo4j."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from core.web.attention import Notice
from knowledge.graph_copy import bolt
from knowledge.graph_copy.actions import check_copy
from knowledge.graph_copy.models import GraphCopy


def notices() -> Iterator[Notice]:
    if not bolt.is_configured() or check_copy():
        return
    failed = GraphCopy.objects.exclude(problem="").first()
    cause = failed.get_problem_display() if failed else _("The graph is being copied to Neo4j.")
    meanwhile = _("Meanwhile the SQL database answers, with the same results.")
    yield Notice(f"{cause} {meanwhile}")
