"""An MCP server with one tool, through which a model fills the hooks of a page.

Usage: python fill_hooks.py PAGE EVENTS. To watch the fills: agentui preview PAGE --events EVENTS
"""

import asyncio
import json
import subprocess
import sys
from subprocess import PIPE

from mcp import types
from mcp.server import Server, stdio

PAGE, EVENTS = sys.argv[1:]
ABOUT = "Show something in a hook of the page, or empty it."
STRICT = ["--unknown-props=refuse", "--deny=broken,no-action", "--refusals=event"]

schema = json.loads(subprocess.check_output(["agentui", "schema", "--tool", "--page", PAGE]))
# One gate serves all calls, since a fill is checked together with the earlier ones.
gate = subprocess.Popen(["agentui", "gate", "--page", PAGE, *STRICT], stdin=PIPE, stdout=PIPE, encoding="utf-8")


def fill(arguments: dict[str, object]) -> list[object]:
    """Shows a fill if the gate passes it, and otherwise returns its faults."""
    assert gate.stdin and gate.stdout
    print(f"data: {json.dumps({**arguments, 'type': 'ui'})}\n", file=gate.stdin, flush=True)
    frame = gate.stdout.readline() + gate.stdout.readline()
    answer = json.loads(frame.removeprefix("data: "))
    if answer["type"] == "ui-refused":
        return list(answer["findings"])
    with open(EVENTS, "a", encoding="utf-8") as events:
        events.write(frame)
    return []


async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=[types.Tool(name="update_view", description=ABOUT, input_schema=schema)])


async def call_tool(_context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
    # After an error, the model reads every fault with its fix, and calls again.
    faults = fill(call.arguments or {})
    text = json.dumps(faults) if faults else "The page shows it."
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=bool(faults))


async def main() -> None:
    server = Server("fill-hooks", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio.stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


asyncio.run(main())
