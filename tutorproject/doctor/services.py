"""Other servers. Each is contacted only if it is configured. Nothing here uses the database."""

from django.conf import settings
from django.utils.translation import gettext as _

from agents.models import Purpose
from agents.observability import outbox
from core.errors import Refusal
from knowledge.graph_copy import bolt, cypher
from tutorproject.doctor.findings import TIMEOUT_SECONDS, Finding, Status


def redis() -> Finding:
    if not settings.REDIS_URL:
        return Finding(Status.OFF, _("One server needs no Redis."))
    from redis import Redis, RedisError
    from redis.backoff import NoBackoff
    from redis.retry import Retry

    patience = {"socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": TIMEOUT_SECONDS}
    try:
        with Redis.from_url(settings.REDIS_URL, retry=Retry(NoBackoff(), 0), **patience) as client:
            client.ping()
    except (RedisError, ValueError) as error:
        fix = _("Start Redis, and check the address and password in REDIS_URL.")
        summary = _("Redis cannot be reached, so pages update more slowly.")
        return Finding(Status.FAILED, summary, fix, type(error).__name__)
    return Finding(Status.OK, _("Redis answers."))


def graph() -> Finding:
    if not bolt.is_configured():
        return Finding(Status.OFF, _("The concept graph is read from the database, without Neo4j."))
    try:
        bolt.read(cypher.PING)
    except bolt.Unavailable as failure:
        summary = _("Neo4j does not answer. Lessons go on, with the graph in the database.")
        return Finding(Status.FAILED, summary, str(failure))
    return Finding(Status.OK, _("Neo4j answers."))


def langfuse() -> Finding:
    if not outbox.is_configured():
        summary = _("Traces are kept on this server only.")
        if any(settings.LANGFUSE.values()):
            return Finding(Status.WARNING, summary, outbox.how_to_configure())
        return Finding(Status.OFF, summary)
    from agents.observability.client import connect

    try:
        with connect() as client:
            client.prompt(Purpose.FEEDBACK)
    except Refusal as outage:
        summary = _("Langfuse does not answer. Lessons go on, and traces are sent later.")
        where = _("Its address is in LANGFUSE_BASE_URL.")
        return Finding(Status.FAILED, summary, f"{outage} {where}")
    return Finding(Status.OK, _("Langfuse answers."))
