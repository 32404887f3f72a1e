"""How a database's applied migrations compare with this release's."""

from collections.abc import Iterable
from functools import cache

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def missing_from(migrations: Iterable[Migration]) -> set[Migration]:
    return set(_this_release().graph.nodes).difference(migrations)


def unknown_among(migrations: Iterable[Migration]) -> set[Migration]:
    """Migrations from a newer release. Squashed ones are out of the graph, but still count as known."""
    on_disk = _this_release().disk_migrations
    return set(migrations).difference(on_disk, *(each.replaces for each in on_disk.values()))


@cache
def _this_release() -> MigrationLoader:
    return MigrationLoader(None)
