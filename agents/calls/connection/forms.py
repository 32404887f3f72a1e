import re
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from agents.calls.connection import store
from agents.calls.services import SERVICES, Endpoint, can_be_parsed, service_at

_AS_TYPED = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}
_ADDRESS = re.compile(r"https?://(\[[\da-f:.]+\]|[\w.-]+)(:\d{1,5})?(/[!-~]*)?", re.IGNORECASE | re.ASCII)


class ConnectionForm(forms.Form):
    service = forms.ChoiceField(
        label=_("Provider"), choices=[(name, service.label) for name, service in SERVICES.items()]
    )
    address = forms.CharField(
        label=_("Server address"),
        required=False,
        max_length=500,
        help_text=_("Leave it empty to use the one shown in grey."),
        widget=forms.TextInput({**_AS_TYPED, "inputmode": "url"}),
    )
    key = forms.CharField(
        label=_("API key"),
        required=False,
        max_length=4000,
        validators=[
            RegexValidator(r"^[!-~]+\Z", _("A key has no spaces and no Korean letters. Copy it again."))
        ],
        help_text=_(
            "It is kept in a file on this server and never shown again. A local model may need none."
        ),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    model = forms.CharField(
        label=_("Model"),
        max_length=200,
        help_text=_("Choose it from the list, or type its id. For Azure, type the deployment's name."),
        widget=forms.TextInput(_AS_TYPED),
    )

    use_required_attribute = False  # Listing the models needs none to be named.
    endpoint: Endpoint

    def __init__(self, *args: Any, needs_model: bool = True, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["model"].required = needs_model

    def clean_address(self) -> str:
        address = self.cleaned_data["address"]
        if address and not (_ADDRESS.fullmatch(address) and can_be_parsed(address)):
            raise forms.ValidationError(
                gettext("An address begins with https:// or http://, and holds no spaces and no password.")
            )
        return address

    def clean_model(self) -> str:
        model = self.cleaned_data["model"]
        if model and model == self.cleaned_data.get("key"):  # The ledger would show it.
            self.data = {**{name: self.data.get(name) for name in self.fields}, "model": ""}
            raise forms.ValidationError(gettext("That is the key. Give the model's id here."))
        return model

    def clean(self) -> None:
        if self.errors.keys() & {"service", "address", "key"}:
            return
        service, address = SERVICES[self.cleaned_data["service"]], self.cleaned_data["address"]
        if service.name == "compatible" and address:
            service = service_at(address)
        endpoint = service.at(address)
        # A stored key goes only to the very address that it was given for.
        stored = (each.key for each in store.read().endpoints if each.url == endpoint.url)
        key = self.cleaned_data["key"] or next(stored, "")
        self.endpoint = replace(endpoint, key=key, is_from_the_browser=True)
        if not endpoint.host:
            self.add_error("address", gettext("This provider needs its server's address."))
        elif urlsplit(endpoint.url).query or urlsplit(endpoint.url).fragment:
            self.add_error("address", gettext("Leave out everything from the ? or # on."))
        elif service.needs_key and not key:
            self.add_error("key", gettext("Paste the key. A stored one is used only for the same address."))
