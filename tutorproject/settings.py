"""Settings. Every variable read here is described in `.env.example`."""

import ipaddress
import os
import warnings
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured, RequestAborted

from agents.calls.services import SERVICES, can_be_parsed
from core.language import ReadingModels
from core.language.catalogue import models_folder
from core.web.network import own_hosts
from tutorproject.backoffice.theme import UNFOLD  # noqa: F401
from tutorproject.server import home_marks, scaled_settings
from tutorproject.server.environment import ASSET_DIR, load_environment, stored_secret_key
from tutorproject.server.mail_settings import mail_settings

django_stubs_ext.monkeypatch()

TUTORGATE_HOME = load_environment()


def text(name: str, default: str = "") -> str:
    """A variable that is present but empty counts as unset."""
    return os.environ.get(name, "").strip() or default


def is_on(name: str) -> bool:
    return text(name).lower() in {"1", "true", "yes", "on"}


def number(name: str) -> float | None:
    try:
        return float(text(name)) if text(name) else None
    except ValueError:
        raise ImproperlyConfigured(f"{name} must be a number, not {text(name)!r}.") from None


# A copy of a school must not write to what the original still uses, wherever its settings come from.
IS_COPY = (TUTORGATE_HOME / home_marks.COPY).exists()
_SHARED = [
    "EMAIL_URL",
    "NEO4J_URI",
    *(f"LANGFUSE_{key}" for key in ("BASE_URL", "HOST", "PUBLIC_KEY", "SECRET_KEY")),
]
HELD_BACK = [name for name in _SHARED if IS_COPY and text(name)]


def unless_held_back(name: str) -> str:
    return "" if name in HELD_BACK else text(name)


# Addresses and secrets

SECRET_KEY = text("SECRET_KEY") or stored_secret_key(TUTORGATE_HOME)
DEBUG = is_on("TUTORGATE_DEBUG")

PUBLIC_URL = text("PUBLIC_URL").rstrip("/")
_public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (_public.scheme not in {"http", "https"} or not _public.hostname or _public.path):
    raise ImproperlyConfigured(f"PUBLIC_URL must look like http://192.168.0.10:8000, not {PUBLIC_URL!r}.")

# The host and port that `serve` listens on; it fills this in.
LISTENING_ON: tuple[str, int] | None = None

ALLOWED_HOSTS = [*own_hosts(), *text("ALLOWED_HOSTS").replace(",", " ").split()]
if _public.hostname:
    ALLOWED_HOSTS.append(_public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if _public.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    # A client that forges this header only spares itself the redirect.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = [r"^health(/alive|/ready)?$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

try:
    TRUSTED_PROXIES = [ipaddress.ip_network(net) for net in text("TRUSTED_PROXIES").replace(",", " ").split()]
except ValueError as error:
    raise ImproperlyConfigured(f"TRUSTED_PROXIES must list addresses or networks: {error}.") from None

# Applications

INSTALLED_APPS = [
    "tutorproject",
    "research",
    "agents",
    "tracing",
    "knowledge",
    "knowledge.graph_copy",
    "knowledge.library",
    "knowledge.library.savings",
    "knowledge.library.vectors",
    "knowledge.calculators",
    "classroom",
    "classroom.integrations",
    "core",
    "unfold",
    "axes",
    "csp",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "core.web.proxy.ProxyMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "core.web.http.RefusalMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "tutorproject.urls"
ASGI_APPLICATION = "tutorproject.asgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.i18n",
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]

# Data

DATABASES: dict[str, dict[str, Any]] = {
    "default": environ.Env.db_url_config(text("DATABASE_URL"))
    if text("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": TUTORGATE_HOME / "tutorgate.sqlite3"}
}
if DATABASES["default"].get("ENGINE") == "django.db.backends.sqlite3":
    home_marks.refuse_stale_sqlite(TUTORGATE_HOME)
    DATABASES["default"]["ENGINE"] = "core.database.sqlite"
    DATABASES["default"]["OPTIONS"] = {
        # A deferred transaction that must upgrade its lock fails at once, whatever the timeout.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
    }
    DATABASES["default"]["CONN_MAX_AGE"] = None  # Each new connection parses the whole schema.
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # A paper test's grid is one form.
MEDIA_ROOT = TUTORGATE_HOME / "uploads"

NEO4J_URI = unless_held_back("NEO4J_URI")
NEO4J_USERNAME = text("NEO4J_USERNAME", "neo4j")
NEO4J_PASSWORD = text("NEO4J_PASSWORD")

# The default of 300 entries would let a flood of sign-in guesses push out the counts that stop it.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 20_000},
    }
}
JOB_THREADS = {"gate": 2, "answers": 32, "model": 4, "mirrors": 2, "webhooks": 8}
CHILD_JOB_THREADS = {"tracing": 1, "heavy": 1}

REDIS_URL = text("REDIS_URL")
if REDIS_URL:
    scaled_settings.require_scaled_set_up(REDIS_URL, DATABASES["default"])
    DATABASES["default"] = scaled_settings.pooled(DATABASES["default"], number("DATABASE_POOL_SIZE"))
    CACHES["default"] |= {
        "BACKEND": "core.processes.shared_cache.SharedCache",
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": "tutorgate",
    }
    CHANNEL_LAYERS = {"processes": scaled_settings.layer_between_processes(REDIS_URL)}
    JOB_THREADS |= {"gate": 4, "answers": 64, "model": 32}

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSET_DIR / "static"]
WHITENOISE_USE_FINDERS = True
# WhiteNoise reads files synchronously, which Django remarks on under ASGI. They are small.
warnings.filterwarnings("ignore", message="StreamingHttpResponse must consume synchronous iterators")

# Signing in

AUTH_USER_MODEL = "classroom.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
SESSION_ENGINE = "core.web.sessions"
SESSION_COOKIE_NAME = "tutorgate_session"
CSRF_FAILURE_VIEW = "tutorproject.server.views.csrf_failure"

# Name and address together, so that a pupil guessing on a tablet does not lock the teacher's phone out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "core/web/locked_out.html"
AXES_ENABLE_ADMIN = AXES_VERBOSE = False

CONTENT_SECURITY_POLICY = {
    # The admin's theme needs inline scripts.
    "EXCLUDE_URL_PREFIXES": ["/admin/"],
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    },
}

# The REST API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "classroom.integrations.callers.KeyAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_THROTTLE_CLASSES": ["classroom.integrations.callers.CallerThrottle"],
    "DEFAULT_THROTTLE_RATES": {"caller": f"{int(number('API_REQUESTS_PER_MINUTE') or 1200)}/minute"},
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "DEFAULT_PERMISSION_CLASSES": ["core.api.permissions.Nobody"],
    "DEFAULT_PARSER_CLASSES": ["core.api.parsers.StorableJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "core.api.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "classroom.integrations.schema.ResourceSchema",
    "EXCEPTION_HANDLER": "core.api.errors.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "TutorGate",
    "VERSION": "1",
    "DESCRIPTION": "Issue a key in the admin, under API keys, and send it as `Authorization: Bearer KEY`.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {
        "TracingModelEnum": "tracing.models.ModelVersion.Kind",
        "AnswerStatusEnum": "classroom.models.Answer.Status",
        "PromptStatusEnum": "classroom.models.PromptVersion.Status",
        "WordingEnum": "agents.feedback.models.Wording",
        "LessonModeEnum": "classroom.models.Mode",
        "ReflectionSubjectEnum": "classroom.models.Reflection.Subject",
    },
}

# Language and time

LANGUAGE_CODE = "ko"
LANGUAGES = [("ko", "한국어"), ("en", "English")]
LOCALE_PATHS = [ASSET_DIR / "locale"]
FORMAT_MODULE_PATH = "tutorproject.formats"
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
TIME_ZONE = text("TIME_ZONE", "Asia/Seoul")

# The language model

# Empty leaves the choice to the browser.
GENERATOR = text("GENERATOR").lower()
if GENERATOR not in {"", "openai", "anthropic", "null"}:
    raise ImproperlyConfigured(f"GENERATOR must be openai, anthropic or null, not {GENERATOR!r}.")
PROVIDERS = {
    name: {key.lower(): text(f"{name.upper()}_{key}") for key in ("MODEL", "API_KEY", "BASE_URL")}
    for name in ("openai", "anthropic")
}
for _name, _config in PROVIDERS.items():
    if not can_be_parsed(_config["base_url"]):  # It is not repeated, since it may hold a password.
        raise ImproperlyConfigured(f"{_name.upper()}_BASE_URL must look like http://127.0.0.1:8080/v1.")
OPENAI_SERVICE = text("OPENAI_SERVICE").lower()
_compatible = [name for name, service in SERVICES.items() if service.provider == "openai"]
if OPENAI_SERVICE not in {"", *_compatible}:
    raise ImproperlyConfigured(
        f"OPENAI_SERVICE must be one of {', '.join(_compatible)}, not {OPENAI_SERVICE!r}."
    )
MODEL_TEMPERATURE = number("MODEL_TEMPERATURE")
MODEL_INPUT_PRICE = number("MODEL_INPUT_PRICE")
MODEL_OUTPUT_PRICE = number("MODEL_OUTPUT_PRICE")
MODEL_TIMEOUT_SECONDS = number("MODEL_TIMEOUT_SECONDS") or 90
MODEL_MAX_TOKENS = int(number("MODEL_MAX_TOKENS") or 4096)
MODEL_CONTEXT_TOKENS = int(number("MODEL_CONTEXT_TOKENS") or 16384)

# Used only when all three are set.
LANGFUSE = {
    "base_url": (unless_held_back("LANGFUSE_BASE_URL") or unless_held_back("LANGFUSE_HOST")).rstrip("/"),
    "public_key": unless_held_back("LANGFUSE_PUBLIC_KEY"),
    "secret_key": unless_held_back("LANGFUSE_SECRET_KEY"),
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {"()": "core.processes.logs.JsonFormatter"},
        "plain": {"format": "{asctime} {levelname} {name} {message}", "style": "{"},
    },
    "filters": {
        # A browser that hangs up just as its reply ends is no fault, but asyncio reports it as one.
        "no_hang_ups": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: not (record.exc_info and record.exc_info[0] is RequestAborted),
        }
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "plain" if DEBUG else "json",
            "filters": ["no_hang_ups"],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # It would repeat a traceback every second of an outage, which `Outage` reports once.
        "channels_redis": {"level": "CRITICAL"},
    },
}

# The reading models

EMBEDDINGS = text("EMBEDDINGS")
EMBEDDING_MODEL = text("EMBEDDING_MODEL")
READING_MODELS_FOLDER = models_folder()
try:
    READING_MODELS = ReadingModels.from_environment(SECRET_KEY)
except ValueError as error:
    raise ImproperlyConfigured(error) from None
# Empty asks for moderation only where the provider is OpenAI itself.
MODERATION_MODEL = text("MODERATION_MODEL")

# E-mail, which tells a teacher of an alert that she has not seen

EMAIL_URL = unless_held_back("EMAIL_URL")
if EMAIL_URL:
    vars().update(mail_settings(EMAIL_URL, sender=text("EMAIL_FROM")))
