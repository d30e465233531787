"""Django's settings for serving pages. `database.py` has the rest."""

from typing import Any

from windcity_arena.server.address import Address
from windcity_arena.server.folders import Folders
from windcity_arena.server.listener import SMALL_BODY

SESSION_DAYS = 60
_LOOPBACK_NAMES = [".localhost", "127.0.0.1", "[::1]"]


def web_settings(folders: Folders, address: Address, any_host: bool, commitment: str) -> dict[str, Any]:
    """Unless `any_host`, a request for any other host name is refused, which stops DNS rebinding."""
    is_secure, path = address.scheme == "https", f"{address.prefix}/"
    return {
        "ROOT_URLCONF": "windcity_arena.server.urls",
        "MIDDLEWARE": [
            "django.middleware.security.SecurityMiddleware",
            "windcity_arena.server.middleware.protect",
            "windcity_arena.server.double_clicks.AnswerOnce",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "windcity_arena.server.middleware.answer_refused_bodies",
            "django.middleware.csrf.CsrfViewMiddleware",
        ],
        "LOGGING_CONFIG": None,
        # A sign-in link is a secret, and a Referer with the whole address would put it in a proxy's log.
        "SECURE_REFERRER_POLICY": "strict-origin",
        "MESSAGE_STORAGE": "django.contrib.messages.storage.cookie.CookieStorage",
        "ALLOWED_HOSTS": ["*"] if any_host else [address.host, *_LOOPBACK_NAMES],
        # Browsers do not keep cookies apart by port, so each contest has a name of its own for them.
        "SESSION_COOKIE_NAME": f"windcity_{commitment[:8]}",
        "SESSION_COOKIE_AGE": SESSION_DAYS * 86400,
        "SESSION_COOKIE_PATH": path,
        "SESSION_COOKIE_SECURE": is_secure,
        "CSRF_COOKIE_PATH": path,
        "CSRF_COOKIE_SECURE": is_secure,
        "CSRF_COOKIE_HTTPONLY": True,
        "CSRF_TRUSTED_ORIGINS": [address.origin],
        "CSRF_FAILURE_VIEW": "windcity_arena.server.views.errors.forged_request",
        "DATA_UPLOAD_MAX_MEMORY_SIZE": SMALL_BODY,
        "DATA_UPLOAD_MAX_NUMBER_FIELDS": 50,
        "DATA_UPLOAD_MAX_NUMBER_FILES": 2,
        "FILE_UPLOAD_MAX_MEMORY_SIZE": SMALL_BODY,
        "FILE_UPLOAD_TEMP_DIR": str(folders.scratch),
    }
