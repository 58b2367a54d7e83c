"""What must hold of every public output at once."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from digests import composing, dialects, editions, markdown, publishing
from radar_site.core.text import one_line
from sources.models import Source
from stories.models import Gap, Story, Tool
from stories.stack import editing
from tests.digests.github import GitHub
from tests.digests.samples import approved, configure, draft, layout, publish, readers
from tests.digests.smtp import part
from tests.factories import make_candidate, make_source, make_trial

MARKER = "zebracorn"
HOSTILE = (
    '"><script>x()</script> ![i](https://evil.example/i) [l](https://evil.example) {{ 7 }} `\r\nBcc: e@evil.example'
)
# A site generator's renderer, which lets HTML and images through.
TRUSTING = MarkdownIt("commonmark")


@pytest.fixture
def everything_public(smtp, site, settings, tmp_path, jobs, client):
    """Publishes the draft to every output, and gives each one's text by a name that ends in its format."""
    settings.RADAR_GITHUB_API_URL, settings.RADAR_SITE_REPO_TOKEN = site.url, "site-token"
    github, out = GitHub(site), tmp_path / "out"
    configure(site_repo="ada/site", markdown_folder=str(out / "md"))
    configure(static_folder=str(out / "site"), static_url="https://ada.example")
    readers(1)

    def collect():
        digest = publish()
        jobs.run()
        assert set(digest.dispatches.values_list("status", flat=True)) == {"sent"}
        paths = ["/", "/latest", "/search?q=kiln", *(entry.get_absolute_url() for entry in digest.entries.all())]
        (message,) = smtp.messages
        assert list(smtp.received) == ["reader0@example.org"]
        return {
            **{f"{path}.html": client.get(path).text for path in paths},
            **{
                str(path): path.read_text()
                for path in out.rglob("*")
                if path.suffix in (".html", ".md", ".json", ".xml")
            },
            **{f"repo/{name}": body.decode() for files in github.branches.values() for name, body in files.items()},
            "feed.xml": client.get("/feed.xml").text,
            "pulls.json": json.dumps(github.pulls),
            "mail.html": part(message, "html"),
            "mail.txt": part(message, "plain") + str(message.items()),
        }

    return collect


def plant_marker():
    tool, gap = Tool.objects.create(name=MARKER), Gap.objects.create(name=MARKER)
    private = {"stack_note": f"For {MARKER}.", "matched_tool": tool, "matched_gap": gap}
    approved("Alert", breaking=True, alert_quote=MARKER, alert_version=MARKER, **private)
    approved("Duplicate", equivalent=tool, trial=make_trial(), feature="In depth.", **private)
    approved("Twin", equivalent=tool, is_pick=False, **private)
    for kind, origin in [("github_search", "gap"), ("hn", "user"), ("feed", "stack"), ("imap", "user")]:
        source = make_source(kind=kind, origin=origin, name=f"{kind} {MARKER}", target=f"{origin} {MARKER}")
        approved(kind, candidate=make_candidate(source=source), **private)
    for path in ("rss?q=x", "alerts/feeds/1/2", "r/all/search.rss"):
        saved_search = make_source(name=f"Results for {MARKER}", target=f"https://search.example/{path}")
        approved("Found", candidate=make_candidate(source=saved_search))
    secret_feed = make_source(name="", target=f"https://feed.example/?token={MARKER}")
    approved("Unnamed feed", candidate=make_candidate(source=secret_feed))


def test_a_marker_in_the_stack_is_in_the_brief_and_in_no_public_output(everything_public, step):
    plant_marker()
    composing.digest_step(step)
    assert MARKER in composing.latest_brief()
    outputs = everything_public()
    assert len(outputs) > 25
    for telling in (MARKER, "breaking", "already have", "skip this", "/console/", "note to the editor"):
        assert [name for name, text in outputs.items() if telling in text.lower()] == []


def test_a_gaps_searches_show_their_words_to_the_editor_alone(everything_public, command):
    editing.add_gap(f"{MARKER} grooming")
    assert sorted(line.split("\t")[4] for line in command("sources", "list").stdout.splitlines()) == [
        f"GitHub search: {MARKER} grooming",
        f"Hacker News search: {MARKER} grooming",
        f"MCP registry: {MARKER}",
    ]
    for source in Source.objects.all():
        approved(source.kind, candidate=make_candidate(source=source))
    assert MARKER not in command("sources", "export").stdout
    assert [name for name, text in everything_public().items() if MARKER in text.lower()] == []


def test_no_section_order_or_verdict_tells_that_a_story_is_an_alert_or_a_duplicate():
    for title in "ABCDE":
        approved(title, score=45, trial=make_trial() if title == "B" else None)
    approved("F", is_pick=False, score=25)
    before = editions.public(draft())
    Story.objects.filter(title__in="BF").update(equivalent=Tool.objects.create(name="Oven"))
    Story.objects.filter(title="C").update(breaking=True, score=0, is_pick=False)
    assert editions.public(draft()) == before


def test_the_editor_may_share_the_notes_of_one_digest(client):
    plant_marker()
    publishing.edit_draft(draft(), headline="", opening="", share_stack_notes=True)
    assert layout(editions.public(publish()))["breaking"] == ["Alert"]
    assert MARKER in client.get("/latest").text
    publish("Next", stack_note=MARKER)
    assert MARKER not in client.get("/latest").text


def assert_inert(html):
    page = LexborHTMLParser(html)
    assert not page.css("script:not([src$='copy.js']), img, [href*='//evil'], [href^='javascript']")


def test_a_hostile_title_stays_text_in_every_output(everything_public):
    text = {"summary": "Kiln <script>x()</script> ![i](javascript:x) {{ 7 }}", "feature": "<img src=x> `{% raw %}`"}
    trial = make_trial(verdict="failed", reason=HOSTILE)
    approved(HOSTILE, candidate=make_candidate(source=make_source(name=HOSTILE.replace("://", ":"))), **text)
    approved(HOSTILE, is_pick=False, url="javascript:x()")
    approved(HOSTILE, trial=trial)
    outputs = everything_public()
    for name, output in outputs.items():
        if name.endswith(".md"):
            front, body = output.split("\n---\n", 1)
            assert not set('<"') & set("".join(map(str, yaml.safe_load(front).values())))
            assert "{{" not in body
            assert "{%" not in body
            assert_inert(TRUSTING.render(body))
        elif name.endswith(".html"):
            assert_inert(output)
    for content in LexborHTMLParser(outputs["feed.xml"]).css("summary, content"):
        assert_inert(content.text())
    for name in ("/latest.html", "mail.html"):
        assert one_line(HOSTILE) in LexborHTMLParser(outputs[name]).text()


@given(st.lists(st.sampled_from([*"ab1.!#-*_`[]()<>&\\{}|~ :", "&amp;", "http://x.y"]), min_size=1).map("".join))
def test_any_title_reads_the_same_after_markdown(title):
    title = one_line(title) or "a"
    for written in (markdown.link(title, "https://x.example/a_(b)"), dialects.escape(title)):
        again = dialects.convert(written, dialects.MARKDOWN)
        assert LexborHTMLParser(TRUSTING.render(again)).text().strip() == title
