"""An MCP server that misbehaves on purpose. Usage: awkward_server.py stdio|http BEHAVIOUR"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TRANSPORT, BEHAVIOUR = sys.argv[1:]


def tool(name, **more):
    return {"name": name, "inputSchema": {"type": "object"}, **more}


def list_tools(cursor):
    if BEHAVIOUR == "hangs":
        time.sleep(60)
    if BEHAVIOUR == "dies":
        sys.exit("out of disk")
    if BEHAVIOUR == "floods":
        return {"tools": [tool("list", description="x" * 100_000_000)]}
    if BEHAVIOUR == "pages":
        return {"tools": [tool("list")]} if cursor else {"tools": [tool("other")], "nextCursor": "2"}
    return {"tools": [tool("list", annotations={"readOnlyHint": True}), tool("unhinted")]}


def answer(message, header):
    params = message.get("params") or {}
    reply = {"jsonrpc": "2.0", "id": message["id"]}
    if message["method"] == "initialize":
        info = {"name": "awkward", "version": "1"}
        result = {"protocolVersion": params["protocolVersion"], "capabilities": {"tools": {}}, "serverInfo": info}
    elif BEHAVIOUR == "fails":
        return {**reply, "error": {"code": -32603, "message": "the database is down"}}
    elif message["method"] == "tools/list":
        result = list_tools(params.get("cursor"))
    else:
        text = json.dumps({"called": params["name"], "with": params["arguments"], "header": header})
        result = {"content": [{"type": "text", "text": text}]}
    return {**reply, "result": result}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        body = json.dumps(answer(message, self.headers["Authorization"])).encode() if "id" in message else b""
        self.send_response(307 if BEHAVIOUR == "redirects" else 200 if body else 202)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if TRANSPORT == "http":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}/", flush=True)
    server.serve_forever()
for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        print(json.dumps(answer(request, None)), flush=True)
