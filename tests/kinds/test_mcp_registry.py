import json

import pytest
from django.utils import timezone

from radar_site.core.fetch import Reply
from sources.adding import ensure_source
from sources.kinds.mcp_registry import OFFICIAL, read_entry
from sources.models import Source
from sources.values import Unreadable
from tests.kinds.samples import ago, titles

SERVERS = "/v0.1/servers"


def server(name, status="active", latest=True, **fields):
    meta = {OFFICIAL: {"status": status, "isLatest": latest, "publishedAt": ago(hours=2)}}
    return {"server": {"name": name, "version": "1.0.0", **fields}, "_meta": meta}


def test_a_server_brings_its_repository_packages_and_the_variables_that_it_needs(service, poll):
    variables = [{"name": "KILN_KEY"}, {"name": "PORT", "default": "80"}]
    package = {"registryType": "npm", "identifier": "@acme/kiln", "version": "1.0.0", "environmentVariables": variables}
    repository = {"url": "https://github.com/acme/tools.git", "subfolder": "servers/kiln"}
    entry = server("io.acme/kiln", title="Kiln", description="Fires builds.", repository=repository, packages=[package])
    service.serve(SERVERS, {"servers": [entry]})

    [found] = poll(ensure_source("mcp_registry", ""))

    assert (found.kind, found.title) == ("mcp_server", "Kiln: Fires builds")
    assert found.url == "https://github.com/acme/tools/tree/HEAD/servers/kiln"
    assert found.facts["packages"] == [
        {"ecosystem": "npm", "name": "@acme/kiln", "version": "1.0.0", "env": ["KILN_KEY"]}
    ]


def test_deleted_deprecated_and_superseded_entries_are_left_out(service, poll):
    entries = [server("a/1", "deleted"), server("a/2", "deprecated"), server("a/3", latest=False), server("a/4")]
    service.serve(SERVERS, {"servers": entries})
    assert titles(poll(ensure_source("mcp_registry", ""))) == ["a/4"]


def test_a_list_longer_than_one_poll_is_finished_by_the_next(service, poll, time_machine):
    time_machine.move_to(timezone.now())

    def answer(asked):
        time_machine.shift(1)
        n = int(asked.query.get("cursor", 0))
        return 200, {}, {"servers": [server(f"acme/s{n}")], "metadata": {"nextCursor": str(n + 1)} if n < 12 else {}}

    service.route(SERVERS, answer)
    source = ensure_source("mcp_registry", "")

    assert [len(poll(source)), len(poll(source))] == [10, 3]
    assert len({asked.query["updated_since"] for asked in service.requests}) == 1
    assert list(source.cursor) == ["read"]


def test_a_cursor_that_the_registry_no_longer_takes_is_given_up(service, poll):
    source = ensure_source("mcp_registry", "")
    Source.objects.update(cursor={"resume": {"cursor": "stale"}})
    service.route(SERVERS, lambda asked: (400, {}, {}) if "cursor" in asked.query else (200, {}, {"servers": None}))
    for _ in range(4):
        poll(source)
    assert (source.failures, list(source.cursor)) == (0, ["read"])


def test_a_gap_searches_the_whole_registry_once(service, poll):
    service.serve(SERVERS, {"servers": []})
    source = ensure_source("mcp_registry", "Calendar", origin=Source.Origin.GAP)
    poll(source), poll(source)
    assert [(asked.query["search"], "updated_since" in asked.query) for asked in service.requests] == [
        ("calendar", False),
        ("calendar", True),
    ]


def test_one_entry_can_be_read_alone_unless_it_was_withdrawn():
    def reply(entry):
        return Reply("https://registry.example/", body=json.dumps(entry).encode())

    assert read_entry(reply(server("acme/kiln", latest=False))).title == "acme/kiln"
    with pytest.raises(Unreadable, match="withdrawn"):
        read_entry(reply(server("acme/kiln", "deleted")))
