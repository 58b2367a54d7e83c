import pytest

from stories import decisions
from stories.models import Story
from stories.newsroom import links, verifier, writing
from tests.claude import answers
from tests.claude.standin import Error, Reply

pytestmark = pytest.mark.django_db

ENTRY = "<feed><entry><id>http://arxiv.org/abs/2612.01234v2</id></entry></feed>"


@pytest.fixture
def edited(jobs, pick):
    def edit(summary):
        story = pick()
        decisions.edit(story, "ed", revision=None, title=story.title, summary=summary)
        jobs.run()
        return Story.objects.get(pk=story.pk)

    return edit


def outcomes(*targets):
    found = links.check(targets)
    return [found[target].outcome for target in targets]


@pytest.mark.parametrize(
    ("status", "verification"),
    [(200, "passed"), (404, "failed"), (410, "failed"), (403, "partial"), (429, "partial"), (503, "partial")],
)
def test_a_site_that_blocks_robots_is_unchecked_and_not_dead(step, pick, status, verification):
    pick(status_code=status)
    writing.write_step(step)
    assert Story.objects.get().verification == verification


def test_a_host_that_asks_for_a_rest_gets_one(site):
    assert outcomes(site.serve("/a", status=429), site.serve("/b")) == ["unchecked", "unchecked"]
    assert len(site.requests) == 1


def test_an_address_that_cannot_be_fetched_is_unchecked():
    assert outcomes("mailto:ann@kiln.example") == ["unchecked"]


def test_arxiv_ids_are_looked_up_together(site):
    site.serve("/api/query", ENTRY)
    targets = links.targets("", "See arXiv:2612.01234v2, arxiv.org/pdf/2612.09999 and arXiv 2613.00001.")
    assert outcomes(*targets) == ["passed", "failed", "failed"]
    assert [asked.query["id_list"] for asked in site.requests] == ["2612.01234,2612.09999"]


def test_an_empty_page_from_arxiv_is_asked_for_again(site):
    pages = iter(["<feed/>", ENTRY])
    site.route("/api/query", lambda asked: (200, {}, next(pages)))
    assert outcomes("arXiv:2612.01234") == ["passed"]


def test_an_arxiv_outage_is_no_failure(site):
    site.serve("/api/query", status=503)
    assert outcomes("arXiv:2612.01234") == ["unchecked"]


def test_a_paper_whose_page_works_is_not_failed_for_being_too_new_for_the_api(site):
    site.serve("/api/query", "<feed/>")
    assert outcomes(*links.targets(site.serve("/arxiv.org/abs/2612.01234"), "")) == ["passed", "unchecked"]


def test_an_edit_is_checked_without_a_key(edited, site):
    story = edited(f"It needs Python 3.11 or later. I like [its docs]({site.url}/gone).")
    assert [claim.supported for claim in story.claims.all()] == [True, False]
    assert [check.outcome for check in story.checks.all()] == ["passed", "failed", "unchecked"]
    assert story.verification == "failed"


def test_the_editors_opinions_need_no_source(claude, edited):
    claude.script("Findings", lambda material: answers.findings(material, verdict="opinion"))
    assert edited("Give it a go.").verification == "passed"


def test_an_edit_that_the_source_contradicts_fails_beside_the_quotation(claude, edited):
    def contradict(material):
        quotation = {"source": material["sources"][0]["id"], "words": "Windows is not supported"}
        return answers.findings(material, verdict="contradicted", quotations=[quotation])

    claude.script("Findings", contradict)
    story = edited("It runs on Windows.")
    assert (story.verification, story.claims.get().quote) == ("failed", "Windows is not supported")


@pytest.mark.parametrize(("page", "verification"), [("Kiln is MIT licensed.", "passed"), ("Moved on.", "partial")])
def test_a_web_search_counts_only_if_the_cited_page_has_the_words(claude, edited, site, page, verification):
    url = site.serve("/licence", page, headers={"Content-Type": "text/plain"})
    cited = {"type": "web_search_result_location", "url": url, "cited_text": "Kiln is MIT licensed."}
    claude.script("Search", Reply(content=[{"type": "text", "text": "It is.", "citations": [cited]}]))
    story = edited("Kiln is MIT licensed.")
    assert (story.verification, story.claims.get().url == url) == (verification, verification == "passed")


def test_in_an_outage_an_edit_is_still_checked_in_code(claude, edited):
    claude.usual["Findings"] = Error(529)
    assert edited("It needs Python 3.11 or later.").verification == "passed"


def test_a_check_of_text_that_has_changed_since_is_thrown_away(edited, monkeypatch):
    match = verifier.match
    monkeypatch.setattr(verifier, "match", lambda *args: Story.objects.update(summary="Newer.") and match(*args))
    assert edited("It needs Python 3.11 or later.").verification == "pending"


def test_approving_before_the_check_has_run_does_not_get_round_the_override(jobs, pick, site):
    story = pick()
    decisions.edit(story, "ed", revision=None, title=story.title, summary=f"See {site.url}/gone for more.")
    decisions.approve(story, "ed")
    jobs.run()
    story.refresh_from_db()
    with pytest.raises(decisions.NeedsOverride):
        decisions.approve(story, "ed")
