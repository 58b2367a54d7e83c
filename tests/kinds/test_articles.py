import threading
from datetime import timedelta

import pytest
from django.utils import timezone

from radar_site.core import killswitch
from radar_site.core.errors import RadarError
from sources import articles, hosts, scanning
from sources.adding import ensure_source
from sources.articles import fill_bodies, read_url
from sources.models import Candidate, Host
from tests.factories import make_candidate
from tests.kinds.samples import HTML
from tests.loopback import Site

PROSE = "<p>Kiln fires your builds in parallel, and it keeps each result until its inputs change.</p>" * 4
ARTICLE = f"""<html><head><title>Kiln 2 | Blog</title><meta property="og:title" content="Kiln 2 is out">
<meta name="description" content="Hotter builds."></head><body><nav><a href="/">Pricing and careers</a></nav>
<article><h1>Kiln 2</h1>{PROSE}<p>The code is <a href="https://github.com/acme/kiln">on GitHub</a> for all to read.</p>
<pre><code>uv tool install kiln</code></pre></article><footer>All rights reserved</footer></body></html>"""


def test_an_article_keeps_its_words_links_and_code_and_loses_the_sites_furniture(site, db):
    item = read_url(site.serve("/post", ARTICLE, headers=HTML))
    assert (item.title, item.summary) == ("Kiln 2 is out", "Hotter builds.")
    for kept in ("fires your builds", "https://github.com/acme/kiln", "uv tool install kiln"):
        assert kept in item.body
    assert "careers" not in item.body
    assert "rights" not in item.body


def test_a_page_that_is_missing_is_an_error_and_a_download_has_no_text(site, db):
    with pytest.raises(RadarError, match="404"):
        read_url(f"{site.url}/gone")
    url = site.serve("/kiln.pdf", b"%PDF\0\xff", headers={"Content-Type": "application/pdf"})
    assert (read_url(url).title, read_url(url).body) == (url, "")


def test_a_readme_is_found_under_any_usual_name_without_the_api(service):
    service.serve("/acme/kiln/HEAD/README.rst", "Kiln\n====\n\nFires builds.")
    item = read_url("https://github.com/acme/kiln")
    assert (item.title, item.body.splitlines()[-1]) == ("acme/kiln", "Fires builds.")


def test_with_a_token_a_folders_readme_comes_from_the_api(service, settings):
    settings.RADAR_GITHUB_TOKEN = "ghp_for_tests"
    service.serve("/repos/acme/tools/readme/servers/kiln", "# Kiln")
    folder = make_candidate(url="https://github.com/acme/tools/tree/HEAD/servers/kiln")
    fill_bodies([folder])
    assert folder.body == "# Kiln"
    assert service.requests[0].headers["Accept"] == "application/vnd.github.raw+json"


def test_a_model_card_loses_its_front_matter(service):
    service.serve("/acme/voice/resolve/main/README.md", "---\nlicense: mit\n---\n# Voice")
    model = make_candidate(url="https://huggingface.co/acme/voice")
    fill_bodies([model])
    assert Candidate.objects.get().body == "# Voice"


def test_each_page_is_fetched_once_and_a_failure_costs_only_itself(site, db):
    make_candidate(url=site.serve("/loop", status=302, headers={"Location": "/loop"}), summary="Teaser")
    make_candidate(url=site.serve("/broken", status=500))
    make_candidate("Kiln 2 is", url=site.serve("/post", ARTICLE, headers=HTML), facts={"guessed_title": True})

    fill_bodies(Candidate.objects.all())
    asked = len(site.requests)
    fill_bodies(Candidate.objects.all())

    looping, broken, good = Candidate.objects.order_by("pk")
    assert (looping.summary, looping.body, broken.body) == ("Teaser", "", "")
    assert (good.title, good.summary) == ("Kiln 2 is out", "Hotter builds.")
    assert "fires your builds" in good.body
    assert len(site.requests) == asked


def test_what_a_source_gave_in_full_is_not_fetched(site, db):
    url = site.serve("/post", ARTICLE)
    given = [{"body": "Words. " * 300}, {"kind": "release"}, {"kind": "paper", "summary": "An abstract."}]
    fill_bodies([make_candidate(url=url, **fields) for fields in given])
    assert site.requests == []


def test_a_host_that_asks_for_a_pause_is_left_alone_and_its_pages_can_be_tried_later(site, db):
    candidates = [make_candidate(url=site.serve(f"/{n}", status=429)) for n in range(3)]
    fill_bodies(candidates)
    assert len(site.requests) == 1
    ensure_source("feed", f"{site.url}/feed")
    assert scanning.scan().postponed == 1

    site.serve("/0", ARTICLE, headers=HTML)
    Host.objects.update(quiet_until=timezone.now() - timedelta(seconds=1))
    fill_bodies(candidates[:1])
    assert candidates[0].body


def test_a_pause_that_a_scan_was_asked_for_holds_for_articles_too(site, poll):
    poll(ensure_source("feed", site.serve("/feed", status=429, headers={"Retry-After": "600"})))
    candidate = make_candidate(url=site.serve("/post", ARTICLE, headers=HTML))
    fill_bodies([candidate])
    assert ([asked.path for asked in site.requests], candidate.facts) == (["/feed"], {})


def test_a_host_is_left_to_the_scan_that_is_busy_with_it(site, poll, monkeypatch):
    monkeypatch.setattr(articles, "PATIENCE", 0.1)
    poll(ensure_source("feed", site.serve("/feed", status=404)))
    candidate = make_candidate(url=site.serve("/post", ARTICLE, headers=HTML))
    with hosts.claimant() as scan:
        hosts.claim([Host.objects.get().pk], scan)
        fill_bodies([candidate])
        assert len(site.requests) == 1
    fill_bodies([candidate])
    assert candidate.body


def test_hosts_are_read_at_the_same_time(site, db):
    both = threading.Barrier(2, timeout=10)

    def answer(asked):
        both.wait()
        return 200, HTML, ARTICLE

    with Site() as other:
        candidates = [make_candidate(url=server.route("/post", answer)) for server in (site, other)]
        fill_bodies(candidates)
    assert all(candidate.body for candidate in candidates)


def test_the_kill_switch_is_not_swallowed(site, db):
    killswitch.stop()
    with pytest.raises(killswitch.Stopped):
        fill_bodies([make_candidate(url=site.serve("/post", ARTICLE))])
    assert site.requests == []
