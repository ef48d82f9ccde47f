"""The official Python SDK, with a tool for each way in which it writes a result, and a form with optional fields."""

from mcp.server.fastmcp import Context, FastMCP
from pydantic import BaseModel
from serving import serve

server = FastMCP("python-sdk")


class Hop(BaseModel):
    name: str
    id: int


class Booking(BaseModel):
    name: str
    note: str | None = None
    seats: int | None = None


@server.tool()
def text() -> str:
    return "Cascade"


@server.tool()
def names() -> list[str]:
    return ["Cascade", "Saaz"]


@server.tool()
def model() -> Hop:
    return Hop(name="Cascade", id=1234567890123456789)


@server.tool()
def models() -> list[Hop]:
    return [Hop(name="Cascade", id=1), Hop(name="Saaz", id=2)]


@server.tool()
def mapping() -> dict[str, float]:
    return {"Cascade": 5.0}


@server.tool()
async def book(ctx: Context) -> str:
    answer = await ctx.elicit("Who is it for?", Booking)
    return f"Booked {answer.data.name}, {answer.data.note}, {answer.data.seats}"


serve(server.streamable_http_app())
