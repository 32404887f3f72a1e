"""The official async driver, on one event loop that every thread of the process shares."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings

from core.certificates import trusted_certificates
from core.errors import Refusal
from knowledge.graph_copy.models import Problem

if TYPE_CHECKING:
    from neo4j import AsyncDriver, AsyncSession

logger = logging.getLogger(__name__)

READ_SECONDS = 2.0
# For jobs and commands, which keep no page waiting.
PATIENT_SECONDS = 10.0
WRITE_SECONDS = 120.0

Row = dict[str, Any]
Statement = tuple[str, dict[str, Any]]
T = TypeVar("T")

_starting = threading.Lock()


class Unavailable(Refusal):
    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem.label))
        self.problem = problem


def is_configured() -> bool:
    return bool(settings.NEO4J_URI)


def read(statement: str, parameters: dict[str, Any] | None = None, *, patient: bool = False) -> list[Row]:
    async def work(session: "AsyncSession") -> list[Row]:
        return await (await session.run(statement, parameters)).data()

    return _run(work, PATIENT_SECONDS if patient else READ_SECONDS)


def write(statements: Sequence[Statement]) -> None:
    """Run the statements in one transaction."""

    async def work(session: "AsyncSession") -> None:
        async with await session.begin_transaction(timeout=WRITE_SECONDS) as transaction:
            for statement, parameters in statements:
                await (await transaction.run(statement, parameters)).consume()

    _run(work, WRITE_SECONDS)


def _run(work: Callable[["AsyncSession"], Awaitable[T]], seconds: float) -> T:
    from neo4j import exceptions  # Most installations never need the driver.

    async def within_time() -> T:
        driver = _driver(settings.NEO4J_URI, settings.NEO4J_USERNAME, settings.NEO4J_PASSWORD)
        # In a cluster even reads go to the leader, since a follower may lack the latest copy.
        async with asyncio.timeout(seconds), driver.session() as session:
            return await work(session)

    with _starting:
        loop = _loop()
    try:
        return asyncio.run_coroutine_threadsafe(within_time(), loop).result()
    except Exception as error:  # Whatever the server does, SQL can still answer.
        logger.warning("Neo4j failed: %s %s", error, getattr(error, "code", None) or "")
        match error:
            case exceptions.AuthError():
                problem = Problem.SIGN_IN
            case exceptions.ConfigurationError() | ValueError():
                problem = Problem.ADDRESS
            case exceptions.Neo4jError():
                problem = Problem.REFUSED
            case _:
                problem = Problem.UNREACHABLE
        raise Unavailable(problem) from error


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="neo4j", daemon=True).start()
    return loop


@cache
def _driver(uri: str, username: str, password: str) -> "AsyncDriver":
    from neo4j import AsyncGraphDatabase

    if not uri.startswith(("bolt", "neo4j")):
        raise ValueError("Not a Bolt address.")
    encryption: dict[str, Any] = {}
    if "+s://" in uri:  # The driver takes our certificates only with the plain scheme.
        uri, encryption = uri.replace("+s://", "://", 1), {"ssl_context": trusted_certificates("bolt")}
    return AsyncGraphDatabase.driver(
        uri,
        auth=(username, password) if password else None,
        # A connection left idle overnight may have been cut, which is no outage.
        liveness_check_timeout=30,
        telemetry_disabled=True,
        **encryption,
    )
