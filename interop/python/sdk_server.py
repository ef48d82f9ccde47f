"""The official Python SDK, with sessions. `--oauth` adds its auth routes, and `--json` answers without a stream."""

import asyncio
import sys

from mcp.server.auth.settings import AuthSettings
from mcp.server.fastmcp import FastMCP
from serving import ORIGIN, echo, in_memory_provider, serve

options = {"json_response": "--json" in sys.argv}
if "--oauth" in sys.argv:
    # The SDK has the routes, and leaves the storage of clients and tokens to a provider.
    provider = in_memory_provider(ORIGIN)
    options["auth_server_provider"] = provider
    options["auth"] = AuthSettings(
        issuer_url=ORIGIN,
        resource_server_url=f"{ORIGIN}/mcp",
        client_registration_options=provider.client_registration_options,
        revocation_options=provider.revocation_options,
    )

server = FastMCP("python-sdk", **options)
server.add_tool(echo)


@server.tool()
async def charge(seconds: float) -> str:
    """Does its work at once, and answers after a delay."""
    print("ran charge")
    await asyncio.sleep(seconds)
    return "charged"


serve(server.streamable_http_app())
