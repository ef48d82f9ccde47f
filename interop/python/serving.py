"""What the Python servers share. The runner sets the variables, and counts the lines that they print."""

import os
import sys

import uvicorn

PORT = int(os.environ.get("MCP_PORT", "0"))
ORIGIN = f"http://127.0.0.1:{PORT}"


def echo(message: str) -> str:
    """Gives the message back."""
    print("ran echo", file=sys.stderr)
    return message


def in_memory_provider(origin: str):
    """FastMCP's authorization server, which rotates refresh tokens and forgets everything at a restart."""
    from fastmcp.server.auth.providers import in_memory
    from mcp.server.auth.settings import ClientRegistrationOptions, RevocationOptions

    in_memory.DEFAULT_ACCESS_TOKEN_EXPIRY_SECONDS = int(os.environ["TOKEN_LIFE_SECONDS"])
    return in_memory.InMemoryOAuthProvider(
        base_url=origin,
        client_registration_options=ClientRegistrationOptions(enabled=True),
        revocation_options=RevocationOptions(enabled=True),
    )


def report_refreshes(app):
    """Wraps an ASGI app, and prints a line for each refresh request, whether or not it succeeds."""

    async def wrapped(scope, receive, send):
        async def receive_and_report():
            message = await receive()
            if b"grant_type=refresh_token" in message.get("body", b""):
                print("refresh request")
            return message

        await app(scope, receive_and_report, send)

    return wrapped


def serve(app) -> None:
    uvicorn.run(report_refreshes(app), host="127.0.0.1", port=PORT)
