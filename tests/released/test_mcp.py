"""The released MCP tools keep their parameters, and answer over stdio."""

import asyncio
import json

from mcp import Client, StdioServerParameters

from tests.released.checkout import PATIENCE_SECONDS, read
from tests.released.transcripts import lost_values

TOOLS = json.loads(read("mcp.json"))


async def check_tools(shop):
    server = StdioServerParameters(
        command=str(shop.bin / "graphify"), args=["serve", "--root", str(shop.root)], env=shop.environment()
    )
    async with Client(server, read_timeout_seconds=PATIENCE_SECONDS) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert TOOLS.keys() <= tools.keys()
        for name, released in TOOLS.items():
            schema = tools[name].input_schema
            assert lost_values(released["parameters"], schema["properties"], name) == []
            assert set(schema.get("required", ())) <= set(released["required"]), name
            assert tools[name].annotations.read_only_hint, name
            result = await client.call_tool(name, released["call"])
            assert not result.is_error and released["answer_has"] in result.content[0].text, result
        ambiguous = await client.call_tool("callers", {"name": "charge"})
        assert ambiguous.is_error and "payment.py::Card.charge" in ambiguous.content[0].text


def test_tools(shop):
    asyncio.run(check_tools(shop))
