"""FastMCP. `--oauth` adds its own authorization server, and `--oauth-proxy` a facade over another one."""

import os
import sys
from threading import Thread

import uvicorn
from fastmcp import FastMCP
from fastmcp.server.auth import OAuthProxy
from key_value.aio.stores.memory import MemoryStore
from mcp.shared.auth import OAuthClientInformationFull
from serving import ORIGIN, echo, in_memory_provider, serve
from starlette.applications import Starlette


def oauth_proxy() -> OAuthProxy:
    """Starts an upstream issuer on a second port, with the proxy as its one client."""
    port = int(os.environ["MCP_AUTH_PORT"])
    issuer = f"http://127.0.0.1:{port}"
    upstream = in_memory_provider(issuer)
    upstream.clients["proxy"] = OAuthClientInformationFull(
        client_id="proxy",
        client_secret="proxy-secret",
        redirect_uris=[f"{ORIGIN}/auth/callback"],
        token_endpoint_auth_method="client_secret_post",
    )
    config = uvicorn.Config(Starlette(routes=upstream.get_routes()), host="127.0.0.1", port=port, log_config=None)
    Thread(target=uvicorn.Server(config).run, args=[[config.bind_socket()]], daemon=True).start()
    return OAuthProxy(
        base_url=ORIGIN,
        upstream_authorization_endpoint=f"{issuer}/authorize",
        upstream_token_endpoint=f"{issuer}/token",
        upstream_revocation_endpoint=f"{issuer}/revoke",
        upstream_client_id="proxy",
        upstream_client_secret="proxy-secret",
        token_endpoint_auth_method="client_secret_post",
        token_verifier=upstream,
        require_authorization_consent=False,
        client_storage=MemoryStore(),
    )


auth = None
if "--oauth" in sys.argv:
    auth = in_memory_provider(ORIGIN)
elif "--oauth-proxy" in sys.argv:
    auth = oauth_proxy()

server = FastMCP("fastmcp", auth=auth)
server.tool(echo)

serve(server.http_app())
