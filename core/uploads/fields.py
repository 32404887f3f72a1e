from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminFileFieldWidget

from core.tables import TableError, limits

EXTENSIONS = ".csv,.tsv,.txt,.xlsx,.xls"


class Upload(NamedTuple):
    name: str
    data: bytes


class TableField(forms.FileField):
    """Cleans to an `Upload`."""

    def __init__(self, *, accept: str = EXTENSIONS, **kwargs: Any) -> None:
        kwargs.setdefault("widget", UnfoldAdminFileFieldWidget({"accept": accept}))
        super().__init__(**kwargs)

    def clean(self, data: Any, initial: Any = None) -> Upload | None:
        if not (file := super().clean(data, initial)):
            return None
        try:
            limits.check_size(file.size)
        except TableError as error:
            raise forms.ValidationError(str(error)) from None
        return Upload(file.name, file.read())


class FileForm(forms.Form):
    """For a page whose address already says where the rows belong."""

    file = TableField(label=_("File"))

    def __init__(self, *args: Any, help_text: str = "") -> None:
        super().__init__(*args)
        self.fields["file"].help_text = help_text
