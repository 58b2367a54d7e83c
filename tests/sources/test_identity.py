from urllib.parse import urlsplit

import pytest
from hypothesis import given, provisional
from hypothesis import strategies as st
from pypi_simple import PYPI_SIMPLE_ENDPOINT

from sources.identity import arxiv_id_of, candidate_key, package_of, thing_at, without_tracking

PYPI = f"https://{urlsplit(PYPI_SIMPLE_ENDPOINT).hostname}"

# Each row is one thing, and no two rows are the same thing.
THINGS = [
    "https://a.example/post http://WWW.A.example:80/post/ https://a.example//x/../post/index.html "
    "https://a.example/%70ost https://a.example/post?utm_source=rss&UTM_medium=x&fbclid=1&ref=hn "
    "https://m.a.example./post#atom-everything https://a.example/post#:~:text=word "
    "https://www.google.com/url?sa=t&url=https%3A%2F%2Fa.example%2Fpost%3Fgclid%3D1 "
    "https://me:pw@a.example/post?source=rss----1 https://a.example/post?#utm_campaign=x",
    "https://a.example/Post https://a.example/Post?ref=404media.example https://a.example/Post?mod=rss&PHPSESSID=1",
    "https://a.example:8080/post",
    "https://a.example/post?id=1&p=a+b https://a.example/post?p=a%20b&mc_cid=9&id=1",
    "https://a.example/post?id=2&p=a+b",
    "https://a.example/post?source=python",
    "https://a.example/post?gid=1",
    "https://a.example/post?fbid=1",
    "https://a.example/post?pk_id=1",
    "https://a.example/post#rss-support",
    "https://a.example/post?ref=1042",
    "https://a.example/post#1-4",
    "https://a.example/post#1-3",
    "https://a.example/post#/route",
    "https://a.example/a%2Fb https://a.example/a%2fb",
    "https://a.example/a/b",
    "https://a.example/%E9",
    "https://a.example/%E8",
    "https://bücher.example/é https://xn--bcher-kva.example/%C3%A9",
    "https://github.com/Acme/Quill https://www.github.com/acme/quill.git "
    "https://github.com/acme/quill/tree/main#install https://github.com/acme/quill?tab=readme-ov-file "
    "https://github.com/acme/quill/blob/master/README.md",
    "https://github.com/other/quill",
    "https://github.com/acme/quill/tree/main/servers/git",
    "https://github.com/acme/quill/issues/1 https://github.com/ACME/quill/issues/1",
    "https://github.com/acme/quill/releases/tag/cli%2Fv1%2B2 https://github.com/Acme/Quill/releases/tag/cli/v1+2",
    "https://github.com/acme/quill/releases/tag/v2",
    "https://github.com/acme/quill/blob/main/CHANGELOG.md#10",
    "https://github.com/acme/quill/blob/main/CHANGELOG.md#11",
    "https://github.com.evil.example/acme/quill",
    f"{PYPI}/project/Quill_Pen/ {PYPI}/project/quill.pen#history",
    f"{PYPI}/project/quill-pen/2.0/",
    "https://pypi.evil.example/project/quill-pen",
    "https://arxiv.org/abs/2604.21935 http://export.arxiv.org/pdf/2604.21935v3.pdf "
    "https://arxiv.org/html/2604.21935v1#S2 https://huggingface.co/papers/2604.21935 "
    "https://doi.org/10.48550/arXiv.2604.21935",
    "https://arxiv.org/abs/2604.21936",
    "https://doi.org/10.1/ABC http://dx.doi.org/10.1/abc",
    "https://huggingface.co/Acme/Quill https://hf.co/acme/quill/tree/main",
    "https://huggingface.co/datasets/acme/quill",
    "https://www.youtube.com/watch?v=aBc&t=4 https://youtu.be/aBc?si=1 https://m.youtube.com/shorts/aBc",
    "https://www.youtube.com/watch?v=abc",
    "https://twitter.com/kiln/status/1?s=20 https://x.com/Kiln/status/1",
    "https://old.reddit.com/r/a/comments/x1/title/ https://www.reddit.com/r/a/comments/x1",
]


def key(url):
    return candidate_key(thing_at(url))


@pytest.mark.parametrize("links", THINGS, ids=lambda links: links.split()[0])
def test_every_spelling_of_a_thing_has_one_key(links):
    assert len({key(url) for url in links.split()}) == 1


def test_different_things_have_different_keys():
    assert len({key(links.split()[0]) for links in THINGS}) == len(THINGS)


def test_a_link_is_shown_without_tracking_and_otherwise_as_it_was():
    assert without_tracking("http://me@www.A.example/p/?b=%7e&utm_id=1&a#s") == "http://www.A.example/p/?b=%7e&a#s"


@given(provisional.urls())
def test_removing_tracking_keeps_the_key(url):
    assert key(without_tracking(url)) == key(url)


@given(st.sampled_from(["", "http://", "https://github.com/", "https://[", "https://youtu.be/"]), st.text())
def test_any_text_has_a_key(start, rest):
    assert len(key(start + rest)) == 32


def test_packages_and_papers_are_named():
    assert package_of(f"{PYPI}/project/Quill_Pen/2.0/") == ("pypi", "quill-pen")
    assert package_of("https://npmjs.example/package/%40acme%2Fquill/v/1.0.0") == ("npm", "@acme/quill")
    assert package_of("https://huggingface.co/Acme/Quill") == ("hf", "Acme/Quill")
    assert package_of("https://huggingface.co/blog/quill") is None
    assert arxiv_id_of("https://arxiv.org/abs/hep-th/9901001v2") == "hep-th/9901001"
