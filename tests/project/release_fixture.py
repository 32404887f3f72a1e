"""Fills a new database for scripts/make-release-fixture. Everything in it is simulated."""

from django.apps import apps
from django.db import IntegrityError, models, transaction
from django.utils import timezone

from tests.access.world import build_world
from tutorproject.demo.study import seed_study_once

SAMPLES = {
    models.BooleanField: True,
    models.DateTimeField: timezone.now(),
    models.JSONField: {"simulated": "모의"},
    models.BinaryField: b"\0\0\x80?",
    models.FloatField: 0.5,
    models.DecimalField: 1,
    models.IntegerField: 1,
    models.GenericIPAddressField: "127.0.0.1",
    models.Field: "모의",
}


def fill():
    """The product's own actions write most rows. A table that they leave empty gets one made-up row."""
    build_world()
    seed_study_once()
    while any([_add_a_row(model) for model in empty_tables()]):  # noqa: C419 (each must be tried)
        pass


def empty_tables():
    return [model for model in apps.get_models(include_auto_created=True) if not model._base_manager.exists()]


def _add_a_row(model):
    needed = [
        field
        for field in model._meta.concrete_fields
        if not (field.null or field.has_default() or isinstance(field, models.AutoField))
    ]
    try:
        with transaction.atomic():
            model._base_manager.bulk_create([model(**{field.name: _sample(field) for field in needed})])
    except IntegrityError:
        return False
    return True


def _sample(field):
    if field.is_relation:
        return field.related_model._base_manager.order_by("pk").first()
    if field.choices:
        return field.choices[0][0]
    return next(value for kind, value in SAMPLES.items() if isinstance(field, kind))
