"""django-oauth-toolkit as the issuer, under /o, beside the Python SDK. Its arguments are the client's id and secret."""

import os
import sys

import django
from asgiref.sync import sync_to_async
from django.conf import settings
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.fastmcp import FastMCP
from serving import ORIGIN, echo, serve

DATABASE_FILE = "django.db"
is_new = not os.path.exists(DATABASE_FILE)

settings.configure(
    SECRET_KEY="a-secret-for-loopback-tests-and-nothing-else",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "oauth2_provider"],
    MIDDLEWARE=[f"{__name__}.signed_in_as_ada"],
    DATABASES={
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATABASE_FILE,
            "OPTIONS": {"transaction_mode": "IMMEDIATE"},
        }
    },
    # The default takes most of a second to check a client's secret.
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    OAUTH2_PROVIDER={
        "OIDC_ENABLED": True,
        "SCOPES": {"openid": "Your identity", "mcp": "The tools"},
        "ACCESS_TOKEN_EXPIRE_SECONDS": int(os.environ["TOKEN_LIFE_SECONDS"]),
        "REFRESH_TOKEN_REUSE_PROTECTION": True,
    },
)
django.setup()

# Models can be imported only once Django is set up.
from django.contrib.auth.models import User
from django.core.asgi import get_asgi_application
from django.core.management import call_command
from django.urls import include, path
from oauth2_provider import models

urlpatterns = [path("o/", include("oauth2_provider.urls"))]


def signed_in_as_ada(get_response):
    def middleware(request):
        request.user = User.objects.get(username="ada")
        return get_response(request)

    return middleware


def fill_database(client_id: str, client_secret: str = "") -> None:
    call_command("migrate", verbosity=0, skip_checks=True)
    User.objects.create(username="ada")
    models.Application.objects.create(
        client_id=client_id,
        client_secret=client_secret,
        client_type="confidential" if client_secret else "public",
        authorization_grant_type="authorization-code",
        redirect_uris="http://127.0.0.1/callback https://app.example/callback",
        skip_authorization=True,
    )


class Verifier:
    @sync_to_async
    def verify_token(self, token: str) -> AccessToken | None:
        found = models.AccessToken.objects.filter(token=token).first()
        if not found or not found.is_valid():
            return None
        return AccessToken(token=token, client_id=found.application.client_id, scopes=found.scope.split())


if is_new:
    fill_database(*sys.argv[1:])

auth = AuthSettings(issuer_url=f"{ORIGIN}/o", resource_server_url=f"{ORIGIN}/mcp", required_scopes=["mcp"])
server = FastMCP("django", auth=auth, token_verifier=Verifier())
server.add_tool(echo)
mcp_app, django_app = server.streamable_http_app(), get_asgi_application()


async def app(scope, receive, send):
    await (django_app if scope.get("path", "").startswith("/o/") else mcp_app)(scope, receive, send)


serve(app)
