import os

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware

from tutorproject.server.pooled_requests import PooledHandler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutorproject.settings")
django.setup(set_prefix=False)
pages = PooledHandler()

import classroom.gate.sockets  # noqa: E402 (these need the apps loaded)
import tracing.practice.sockets  # noqa: E402

sockets = URLRouter([*classroom.gate.sockets.urlpatterns, *tracing.practice.sockets.urlpatterns])
application = ProtocolTypeRouter({"http": pages, "websocket": CookieMiddleware(sockets)})
