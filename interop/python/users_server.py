"""The official Python SDK with bearer tokens, where it ties each session to the user who opened it."""

from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.fastmcp import Context, FastMCP
from serving import ORIGIN, serve


class Verifier:
    """Takes any token of the form <user>.<anything>."""

    async def verify_token(self, token: str) -> AccessToken:
        return AccessToken(token=token, client_id="app", subject=token.split(".")[0], scopes=[])


server = FastMCP(
    "python-sdk",
    token_verifier=Verifier(),
    auth=AuthSettings(issuer_url=ORIGIN, resource_server_url=f"{ORIGIN}/mcp"),
)


@server.tool()
def whoami(ctx: Context) -> str:
    """Gives the user of this request, and its session."""
    request = ctx.request_context.request
    return f"{request.user.access_token.subject} {request.headers['mcp-session-id']}"


serve(server.streamable_http_app())
