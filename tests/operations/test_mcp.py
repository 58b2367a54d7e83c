import asyncio

from mcp import Client, StdioServerParameters, stdio_client

from tests.operations.morning import follow_the_news
from tests.program import PROGRAM


async def converse(radar, errors):
    server = StdioServerParameters(command=str(PROGRAM), args=["mcp"], env=radar.env)
    async with Client(stdio_client(server, errlog=errors)) as client:

        async def call(tool, **arguments):
            reply = await client.call_tool(tool, arguments)
            assert not reply.is_error, reply.content
            return reply.structured_content["result"]

        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools if not tool.annotations.read_only_hint} == {"add_gap", "mark_adopted"}
        assert "Tabwright" in await call("latest_brief")

        (story,) = await call("search_archive", text="slowpoke")
        assert story["title"].startswith("Slowpoke")
        (dropped,) = await call("search_archive", text="sundays")
        assert (dropped["title"], "story_id" in dropped) == ("The library opens on Sundays", False)
        best, *_ = await call("find_tool", need="automate a browser")
        assert best["title"].startswith("Tabwright")
        assert "evidence" in best

        await call("add_gap", name="speaker diarization")
        await call("mark_adopted", story_id=best["story_id"])
        stack = await call("read_stack")
        assert "speaker diarization" in stack
        assert "Tabwright" in stack

        missing = await client.call_tool("mark_adopted", {"story_id": 999})
        assert missing.is_error
        assert "no story 999" in missing.content[0].text


def test_an_agent_reads_the_brief_finds_a_tool_and_adopts_it(radar, site, tmp_path):
    follow_the_news(radar, site)
    radar.run("now")
    with (tmp_path / "errors").open("w") as errors:
        asyncio.run(converse(radar, errors))
