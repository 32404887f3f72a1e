import os

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutorproject.settings")
pages = get_asgi_application()

from classroom import sockets  # noqa: E402 (needs the apps loaded)

application = ProtocolTypeRouter(
    {"http": pages, "websocket": CookieMiddleware(URLRouter(sockets.urlpatterns))}
)
