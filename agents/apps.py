from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AgentsConfig(AppConfig):
    name = "agents"
    verbose_name = _("Language model")

    def ready(self) -> None:
        # These connect their receivers.
        import agents.assistant.documents
        import agents.calls.redaction  # noqa: F401
