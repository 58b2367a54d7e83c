"""A small morning of news, for tests that drive the whole program."""

import json

from tests.atom import atom

STACK = {"tools": ["Claude Code", "MCP", "Postgres"], "known_gaps": ["browser automation"]}
NEWS = [
    ("Tabwright: an MCP server for browser automation", "Tabwright lets Claude Code drive a browser over MCP."),
    ("Slowpoke is a Postgres MCP server for Claude Code", "Slowpoke explains slow Postgres queries over MCP."),
    ("The library opens on Sundays", "The council voted for longer hours."),
]


def follow_the_news(radar, site):
    entries = [
        (title, site.serve(f"/post/{n}", f"<article><p>{text}</p></article>"), text)
        for n, (title, text) in enumerate(NEWS)
    ]
    radar.run("sources", "add", site.serve("/feed", atom(*entries)))
    stack = radar.home / "stack.yaml"
    stack.write_text(json.dumps(STACK))
    radar.run("stack", "import", stack)


def brief(radar):
    return "".join(path.read_text() for path in radar.home.glob("briefs/*_radar.md"))
