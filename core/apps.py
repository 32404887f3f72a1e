from django.apps import AppConfig
from django.core import checks
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _


class CoreConfig(AppConfig):
    name = "core"
    verbose_name = _("Server")

    def ready(self) -> None:
        from core.jobs.checks import check_handlers

        autodiscover_modules("jobs")
        checks.register(check_handlers)
