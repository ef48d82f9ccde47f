"""FastMCP. `--oauth` adds its own authorization server, and `--oauth-proxy` a facade over another one.

Its tools, prompt and resource have the names and the wording of server-everything's, so that one step serves both.
"""

import os
import sys
from dataclasses import dataclass
from threading import Thread

import uvicorn
from fastmcp import Context, FastMCP
from fastmcp.server.auth import OAuthProxy
from fastmcp.utilities.types import Image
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


@server.tool(name="get-sum")
def get_sum(a: int, b: int) -> str:
    """Adds two numbers."""
    return f"The sum of {a} and {b} is {a + b}."


@server.tool(name="get-tiny-image")
def get_tiny_image() -> Image:
    """Gives the first bytes of a PNG file."""
    return Image(data=b"\x89PNG\r\n\x1a\n", format="png")


@dataclass
class Person:
    name: str
    age: int = 36


@server.tool(name="trigger-elicitation-request")
async def elicit(ctx: Context) -> str:
    """Asks the user who they are."""
    answer = await ctx.elicit("Who are you?", response_type=Person)
    return f"Name: {answer.data.name}"


@server.tool(name="trigger-sampling-request")
async def sample(prompt: str, ctx: Context) -> str:
    """Asks the host's model."""
    return (await ctx.sample(prompt)).text


@server.tool(name="get-roots-list")
async def list_roots(ctx: Context) -> str:
    """Asks the host for its roots."""
    return ", ".join(str(root.uri) for root in await ctx.list_roots())


@server.prompt(name="args-prompt")
def weather(city: str) -> str:
    """Asks about the weather."""
    return f"What's weather in {city}?"


@server.resource("demo://resource/dynamic/text/{number}")
def text_resource(number: int) -> str:
    return f"Resource {number}: some text"


if "--stdio" in sys.argv:
    server.run(show_banner=False)
else:
    serve(server.http_app())
