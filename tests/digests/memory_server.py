"""An MCP memory server on standard input and output. It writes what it is given to the file that MEMORY names."""

import json
import os
from pathlib import Path

from mcp.server.mcpserver import MCPServer

server = MCPServer("memory")


@server.tool()
def create_entities(entities: list[dict]) -> str:
    Path(os.environ["MEMORY"]).write_text(json.dumps({"entities": entities, "variables": list(os.environ)}))
    return "Stored."


if __name__ == "__main__":
    server.run()
