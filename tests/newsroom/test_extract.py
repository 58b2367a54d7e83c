import pytest
from hypothesis import given
from hypothesis import strategies as st

from radar_site.core import markup
from sources.models import Candidate
from stories.newsroom import drafts, extract, prose

README = """<p align="center"><img src="logo.png"></p>

# Kiln

[![CI](https://ci.example/badge.svg)](https://ci.example) [Docs](https://kiln.example) | [Chat](https://chat.example)

> [!NOTE]
> Kiln is looking for maintainers.

Kiln is a **build cache** for [Python](https://python.example) projects, e.g. Django sites. It runs on your own disk.

```sh
kiln fire --all
```
"""
NOTES = """## What's Changed
* chore: tidy the imports by @ann in https://git.example/1
* Add a `--watch` flag to builds by @ann in https://git.example/2
* Fix a crash on empty files (#31)

**Full Changelog**: https://git.example/compare
"""
LONG = "Kiln keeps the output of every build step on your own disk, for a month."


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"body": README}, "Kiln is a build cache for Python projects, e.g. Django sites. It runs on your own disk."),
        ({"body": NOTES, "kind": "release"}, "Add a --watch flag to builds. Fix a crash on empty files."),
        ({"summary": "Kiln caches builds. The post Kiln 2 appeared first on Tool News."}, "Kiln caches builds."),
        ({"summary": "arXiv:2701.00001v1 Announce Type: new\nAbstract: We cache builds."}, "We cache builds."),
        ({"summary": "Kiln caches builds. It also has a […]"}, "Kiln caches builds."),
        ({"summary": "Kiln caches…", "body": "By Ann Lee\n\nKiln caches every build."}, "Kiln caches every build."),
        ({"summary": "Article URL: https://kiln.example Comments URL: https://talk.example Points: 3"}, ""),
        ({"summary": "Kiln 2 is out!"}, ""),
        ({"summary": "40 points, 0 comments"}, ""),
        (
            {"summary": "News **Kiln** caches builds.", "body": "# News\n\n**Kiln** caches builds."},
            "Kiln caches builds.",
        ),
        ({"body": "We use cookies to improve this site.\n\nKiln caches builds."}, "Kiln caches builds."),
        ({"summary": "Release: Kiln 2\nKiln now caches builds.\nTags: kiln\nmore"}, "Kiln now caches builds."),
        ({"summary": "Bug fixes\nWhat is new?\nBuilds are *much* `faster` now."}, "Builds are much faster now."),
        ({"summary": "Ann Lee writes:\nKiln caches builds."}, "Ann Lee writes: Kiln caches builds."),
        ({"summary": "Kiln 2 is out\nA build cache for Python"}, "A build cache for Python"),
        ({"summary": "Kiln ships a cache Tool News\nIs Kiln worth it? The Daily Build"}, ""),
        ({"summary": f"It fails here:\n{'kiln(fire) ' * 30}\nThe cache stays empty."}, "The cache stays empty."),
        ({"body": f"{LONG}\n\n```\nkiln fire\n```\n\nThat command needs a network."}, LONG),
        ({"summary": f"{LONG} " * 9, "body": "This newsletter has moved house."}, f"{LONG} {LONG} {LONG}"),
        (
            {"summary": "Builds are slow. To address this, we propose Kiln. It halves the wait.", "kind": "paper"},
            "We propose Kiln. It halves the wait.",
        ),
        (
            {"summary": f"<!-- Say what changed.\nBe brief. -->\n{LONG[:-1]} or two\nIt went well."},
            f"{LONG[:-1]} or two",
        ),
        ({"summary": "Kiln 是一个构建缓存工具。它在本地运行。"}, "Kiln 是一个构建缓存工具。"),
    ],
)
def test_the_summary_is_where_the_source_says_what_the_thing_is(fields, expected):
    assert extract.summary_of(Candidate(title="Kiln 2 is out", **fields)) == expected


PIECES = st.sampled_from([*"*_`[]()<>#-!&\\ \n.1", "word ", "Two more words. ", "](http://x.example)", "<b>", "é" * 90])
TEXT = st.lists(PIECES, max_size=40).map("".join)


@given(TEXT, TEXT, st.sampled_from(["article", "release"]))
def test_any_source_gives_one_short_line(summary, body, kind):
    found = extract.summary_of(Candidate(title="Kiln", summary=summary, body=body, kind=kind))
    assert len(found) <= extract.MOST_CHARS + 10
    assert "\n" not in found


@given(TEXT)
def test_splitting_into_sentences_loses_nothing(text):
    assert " ".join(prose.sentences(text)).split() == text.split()


@given(st.lists(TEXT, min_size=1, max_size=3))
def test_whatever_a_draft_says_it_makes_no_link_or_markup_of_its_own(texts):
    draft = drafts.Draft("", "Title", [drafts.Paragraph("", [drafts.Sentence("s1", text) for text in texts])], "")
    html = markup.to_html(drafts.to_markdown(draft, "summary", {}))
    assert not any(tag in html for tag in ("<a", "<em", "<strong", "<h", "<li", "<pre", "<blockquote"))
