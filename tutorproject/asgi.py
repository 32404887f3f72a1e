import os

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutorproject.settings")
pages = get_asgi_application()

import classroom.sockets  # noqa: E402 (these need the apps loaded)
import tracing.practice.urls  # noqa: E402

sockets = URLRouter([*classroom.sockets.urlpatterns, *tracing.practice.urls.sockets])
application = ProtocolTypeRouter({"http": pages, "websocket": CookieMiddleware(sockets)})
