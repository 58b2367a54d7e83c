# The invented tools that the demo installs in the sandbox, by name.
tabwright:
  summary: An MCP server for browser automation
  code: |
    import json, sys
    TOOLS = ["open_page", "click", "fill_form", "read_table", "screenshot", "go_back"]
    ANSWERS = {
        "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}},
        "tools/list": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]},
    }
    def main():
        for message in map(json.loads, sys.stdin):
            if "id" in message:
                answer = {"jsonrpc": "2.0", "id": message["id"], "result": ANSWERS.get(message["method"], {})}
                print(json.dumps(answer), flush=True)
whosaid:
  summary: A command-line tool that labels the speakers in a transcript
  code: |
    import argparse
    def main():
        parser = argparse.ArgumentParser(description="Label the speakers in a transcript.")
        parser.add_argument("transcript")
        parser.parse_args()
slowpoke:
  summary: An MCP server that explains slow Postgres queries
  code: |
    import queryplans  # Its makers forgot to list this dependency.
