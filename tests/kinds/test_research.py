"""Hugging Face and arXiv."""

import pytest

from sources import scanning
from sources.adding import ensure_source
from tests.kinds.samples import ago, titles


def paper(n, days=1, **fields):
    return {"paper": {"id": f"2701.{n:05}", "title": f"Paper {n}", "submittedOnDailyAt": ago(days=days), **fields}}


def arxiv(*entries, total):
    body = "".join(
        f'<entry><id>{url}</id><title>{title}</title><link href="{url}"/><summary>Bad field</summary>'
        f"<published>{ago(days=days)}</published></entry>"
        for title, url, days in entries
    )
    counted = f'<o:totalResults xmlns:o="http://a9.com/-/spec/opensearch/1.1/">{total}</o:totalResults>'
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{counted}{body}</feed>'


def test_a_young_model_is_news_when_it_starts_trending_and_an_old_one_is_not(service, poll):
    models = []
    service.route("/api/models", lambda asked: (200, {}, models))
    source = ensure_source("hf_models", "tag:gguf voice")
    poll(source)
    tags = ["gguf", "en", "license:mit"]
    models += [
        {"id": "acme/young", "createdAt": ago(days=20), "likes": 9, "pipeline_tag": "text-to-speech", "tags": tags},
        {"id": "acme/staple", "createdAt": ago(days=900)},
    ]

    young, staple = poll(source)

    assert (young.kind, young.state, staple.state) == ("model", "new", "archived")
    assert young.summary == "A model for text to speech on Hugging Face. Tags: gguf."
    assert young.facts["license"] == "mit"
    assert service.requests[0].query == {"filter": "gguf", "search": "voice", "sort": "trendingScore", "limit": "30"}


def test_an_authors_models_are_paged_until_they_are_old(service, poll):
    def answer(asked):
        n = int(asked.query.get("cursor", 0))
        link = {"Link": f'<{service.url}/api/models?cursor={n + 1}>; rel="next"'}
        return 200, link, [{"id": f"acme/m{n}", "createdAt": ago(days=1 + 10 * n)}]

    service.route("/api/models", answer)
    assert titles(poll(ensure_source("hf_models", "author:acme"))) == ["acme/m0", "acme/m1"]


def test_hugging_faces_rate_limit_holds_back_its_other_sources(service):
    for kind, path in (("hf_models", "/api/models"), ("hf_papers", "/api/daily_papers")):
        ensure_source(kind, "")
        service.serve(path, "", 429, {"RateLimit": '"api";r=0;t=200'})
    scanning.scan()
    assert len(service.requests) == 1


def test_daily_papers_are_paged_filtered_by_votes_and_known_by_their_arxiv_id(service, poll):
    liked = paper(99, upvotes=12, githubRepo="https://github.com/acme/kiln")
    pages = [[paper(n) for n in range(50)], [liked, *(paper(n, days=30) for n in range(100, 149))]]
    service.route("/api/daily_papers", lambda asked: (200, {}, pages[int(asked.query["p"])]))
    source = ensure_source("hf_papers", "10")

    [found] = poll(source)

    assert (found.kind, found.url, found.facts["repo"]) == ("paper", "https://arxiv.org/abs/2701.00099", "acme/kiln")
    assert source.last_error == ""


def test_arxiv_is_paged_back_to_the_age_limit(service, poll):
    def answer(asked):
        n = int(asked.query["start"])
        return 200, {}, arxiv((f"Paper {n}", f"https://arxiv.org/abs/2701.0000{n}v1", 1 + 4 * n), total=5000)

    service.route("/api/query", answer)
    assert titles(poll(ensure_source("arxiv", "cs.CL"))) == ["Paper 0", "Paper 1", "Paper 2"]


@pytest.mark.parametrize(
    ("status", "body", "error"),
    [
        (400, arxiv(("Error", "https://arxiv.org/api/errors#bad", 0), total=1), "arXiv refused the query: Bad field"),
        (200, arxiv(("Error", "https://arxiv.org/api/errors#bad", 0), total=1), "arXiv refused the query: Bad field"),
        (200, arxiv(total=40), "arXiv sent an empty page"),
        (200, arxiv(total=0), ""),
    ],
)
def test_arxivs_errors_and_wrongly_empty_pages_are_not_papers_or_silence(service, poll, status, body, error):
    service.serve("/api/query", body, status)
    source = ensure_source("arxiv", "agents")
    assert poll(source) == []
    assert source.last_error.startswith(error)
    assert source.failures == bool(error)


@pytest.mark.parametrize(
    ("typed", "query"),
    [
        ("cs.CL “tool use”", 'cat:cs.CL AND all:"tool use"'),
        ("agents OR robots", "all:agents OR all:robots"),
        ("OR agents OR", "all:agents"),
        ("cs.AI (agents OR robots)", "cat:cs.AI AND (all:agents OR all:robots)"),
        ('cat:cs.CL agents NOT abs:"a survey"', 'cat:cs.CL AND all:agents ANDNOT abs:"a survey"'),
        ("cat:cs submittedDate:[20260101 TO 20270101]", "cat:cs.* AND submittedDate:[20260101 TO 20270101]"),
        ("ti:(agents OR robots)", "ti:(agents OR robots)"),
        ("ti:agents AND cat:cs.AI", "ti:agents AND cat:cs.AI"),
    ],
)  # fmt: skip
def test_plain_words_become_an_arxiv_query(db, typed, query):
    assert ensure_source("arxiv", typed).target == query
