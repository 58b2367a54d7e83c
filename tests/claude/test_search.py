from dataclasses import replace
from decimal import Decimal

import pytest

from radar_site.core.claude import gateway, replies
from radar_site.core.claude.errors import Unusable
from radar_site.core.models import Spend
from tests.claude.standin import Reply
from tests.claude.test_gateway import QUESTION, Critique, ask

PAUSED = [{"type": "server_tool_use", "id": "t1", "name": "web_search", "input": {"query": "kiln"}}]
RESULTS = {"type": "web_search_tool_result", "tool_use_id": "t1", "content": []}
SEARCH = replace(QUESTION, role=Spend.Role.SEARCH)


def test_a_paused_search_is_sent_back_unchanged_and_each_turn_is_charged(claude, step):
    cited = {"type": "web_search_result_location", "url": "https://kiln.example/", "cited_text": "Kiln is free."}
    done = [RESULTS, {"type": "text", "text": "It is.", "citations": [cited]}]
    no_search = {"server_tool_use": None}
    paused = [{"type": "text", "text": "Looking.", "citations": None}, *PAUSED]
    claude.script("Search", Reply(stop_reason="pause_turn", content=paused, usage=no_search), Reply(content=done))
    assert gateway.search(step, SEARCH) == [replies.Citation("https://kiln.example/", "Kiln is free.")]
    assert claude.calls[1].body["messages"][1:] == [{"role": "assistant", "content": paused}]
    assert [(s.searches, s.usd > Decimal("0.01")) for s in Spend.objects.order_by("id")] == [(0, False), (1, True)]


def test_a_second_search_is_hung_up_on_and_the_run_goes_on(claude, step):
    claude.script("Search", Reply(content=[*PAUSED, RESULTS, *PAUSED]))
    with pytest.raises(Unusable, match="second search"):
        gateway.search(step, SEARCH)
    assert Spend.objects.get().usd > Decimal("0.2")
    assert ask(step) == Critique([])


@pytest.mark.parametrize("stream", ["", "<html>", 'event: error\ndata: {"type": "error"}\n\n', "event: x\ndata: {\n\n"])
def test_a_search_that_breaks_off_is_counted_at_its_worst_case(claude, step, stream):
    claude.serve("/v1/messages", stream)
    with pytest.raises(Unusable, match="worst case"):
        gateway.search(step, SEARCH)
    assert Spend.objects.get().usd > Decimal("0.2")


def test_a_search_that_keeps_pausing_is_given_up(claude, step):
    claude.usual["Search"] = Reply("", "pause_turn", PAUSED, {"server_tool_use": None})
    with pytest.raises(Unusable):
        gateway.search(step, SEARCH)
    assert len(claude.calls) == gateway.MOST_SEARCH_TURNS
