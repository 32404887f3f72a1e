"""What the fork server imports once, so that a restart need not. It opens and starts nothing."""

import gc
from importlib import import_module

import django
from django.conf import settings

gc.disable()
django.setup()
# Not Daphne's server: importing it makes an event loop, which forks must not share.
for name in (
    "agents.calls.providers.openai",
    "openai.resources.chat",
    "langgraph.graph",
    "tutorproject.urls",
    "tutorproject.management.commands.serve",
    "twisted.web.http",
    "twisted.internet.endpoints",
):
    import_module(name)
if settings.REDIS_URL:
    for name in ("celery.app.amqp", "core.jobs.celery_worker", "kombu.transport.redis"):
        import_module(name)
gc.freeze()
gc.enable()
