from typing import Any

from classroom.integrations.resources import Resource


def edited(view: Resource) -> Any:
    """The route's row with the body's changes made to it, for an action to check and save."""
    row = view.get_object()
    changes = view.get_serializer(row, view.request.data, partial=True)
    changes.is_valid(raise_exception=True)
    for field, value in changes.validated_data.items():
        setattr(row, field, value)
    return row
