from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class IntegrationsConfig(AppConfig):
    name = "classroom.integrations"
    verbose_name = _("Integrations")

    def ready(self) -> None:
        import_module("classroom.integrations.redaction")
        import_module("classroom.integrations.webhooks.actions")
