from contextlib import ExitStack

import pytest

from radar_site.core.errors import RadarError
from sources.halving import FEWEST_SOURCES
from tests.atom import atom
from tests.factories import make_source
from tests.loopback import Site


def outlines(urls):
    return "".join(f'<outline text="Feed" xmlUrl="{url}"/>' for url in urls)


def test_an_opml_import_makes_no_request(command, site, tmp_path):
    (path := tmp_path / "feeds.opml").write_text(outlines([f"{site.url}/feed"]))
    assert command("sources", "add", path).stdout == "Added 1 source; 0 already there.\n"
    assert f'xmlUrl="{site.url}/feed"' in command("sources", "export").stdout
    assert not site.requests


def test_a_missing_file_is_not_taken_for_a_site(command):
    with pytest.raises(RadarError, match="no file called"):
        command("sources", "add", "feeds.opml")


def test_adding_an_address_shows_its_first_items(command, site):
    url = site.serve("/feed", atom(("Kiln 2", "https://a.example/1", "")))
    assert command("sources", "add", url).stdout == f"Following Tool news (feed): {url}\n  Kiln 2\n"


def test_a_failing_source_is_reported_and_is_no_failure_of_the_command(command, site):
    make_source(name="Gone\x1b[2J", target=f"{site.url}/feed")
    done = command("scan")
    assert (done.exit_code, done.stdout) == (0, "Polled 1 source: 0 new, 1 failed.\n")
    assert done.stderr == "Gone[2J: Nothing is at this address (404 Not Found).\n"
    assert "\tfailing\tGone[2J\t" in command("sources", "list").stdout


def test_a_scan_large_enough_for_two_processes_polls_each_source_once(radar):
    with ExitStack() as stack:
        sites = [stack.enter_context(Site()) for _ in range(4)]
        feeds = [
            atom(("Own", f"https://a.example/{n}", ""), ("All", "https://a.example/", ""))
            for n in range(FEWEST_SOURCES)
        ]
        radar.run(
            "sources", "add", "-", input=outlines(sites[n % 4].serve(f"/{n}", feed) for n, feed in enumerate(feeds))
        )
        assert radar.run("scan").stdout == f"Polled {FEWEST_SOURCES} sources: {FEWEST_SOURCES + 1} new.\n"
        assert sum(len(site.requests) for site in sites) == FEWEST_SOURCES
