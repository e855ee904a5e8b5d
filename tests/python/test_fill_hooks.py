"""Drives the example with the MCP SDK's own client, with a script in place of a model."""

import json
import os
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema
from mcp import Client, StdioServerParameters


class WholeLoop(unittest.IsolatedAsyncioTestCase):
    async def test_a_model_lists_the_tool_errs_mends_its_fill_and_clears(self):
        events = Path(self.enterContext(tempfile.TemporaryDirectory())) / "events.sse"
        args = ["examples/fill_hooks.py", "examples/triage.yaml", str(events)]
        server = StdioServerParameters(command=sys.executable, args=args, env={"PATH": os.environ["PATH"]})
        async with Client(server) as client:
            [tool] = (await client.list_tools()).tools

            async def findings(arguments):
                result = await client.call_tool(tool.name, arguments)
                return json.loads(result.content[0].text) if result.is_error else []

            def button(props):
                return {"hook": "status", "node": {"component": "ap:button", "props": props}}

            [misspelt] = await findings(button({"lable": "Go", "action": "refresh"}))
            move = {"op": "move", "from": "/node/props/lable", "path": "/node/props/label"}
            self.assertEqual(misspelt["fix"]["patch"], [move])
            self.assertEqual([found["code"] for found in await findings(button({"label": "Go"}))], ["no-action"])
            table = {"hook": "details", "node": {"component": "ap:table", "props": {"rows": [{"id": 1}]}}}
            self.assertEqual([found["code"] for found in await findings(table)], ["table-without-columns"])
            self.assertTrue(await findings({"hook": "status"}))

            sound = [button({"label": "Gö 🎉", "action": "refresh"}), {"hook": "status", "clear": True}]
            for arguments in sound:
                jsonschema.validate(arguments, tool.input_schema)
                self.assertEqual(await findings(arguments), [])
        shown = [json.loads(frame.removeprefix("data: ")) for frame in events.read_text().strip().split("\n\n")]
        self.assertEqual(shown, [{**arguments, "type": "ui"} for arguments in sound])
