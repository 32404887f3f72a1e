"""Natural sort order: 1, 2 … 10, 11, and S2 before S10."""

import re
from typing import Any

from django.db import models


def natural_key(text: str) -> bytes:
    """Bytes, because each database sorts text in its own way. No two texts have the same key."""
    counted = re.sub(r"0*([0-9]+)", lambda number: f"{len(number[1]):02}{number[1]}", text.casefold())
    return f"{counted}\0{text}".encode()


class NaturalKeyField(models.BinaryField):
    """Holds the `natural_key` of the field named by `of`. It is filled by `save` and by `bulk_create`."""

    def __init__(self, *args: Any, of: str, **kwargs: Any) -> None:
        self.of = of
        super().__init__(*args, **kwargs)

    def deconstruct(self) -> Any:
        name, path, args, kwargs = super().deconstruct()
        return name, path, args, {**kwargs, "of": self.of}

    def pre_save(self, model_instance: models.Model, add: bool) -> bytes:
        key = natural_key(getattr(model_instance, self.of))
        setattr(model_instance, self.attname, key)
        return key
