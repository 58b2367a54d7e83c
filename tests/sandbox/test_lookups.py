"""What the registries, OSV and Hugging Face say, read defensively."""

import pytest

from radar_site.core import osv, registries
from radar_site.core.fetch import FetchError
from sandbox.trial import try_target


@pytest.mark.parametrize(
    ("repository", "repo"),
    [
        ("acme/kiln", "acme/kiln"),
        ("github:acme/kiln", "acme/kiln"),
        ("git@github.com:acme/kiln.git", "acme/kiln"),
        ({"url": "git+ssh://git@github.com/acme/kiln.js.git"}, "acme/kiln.js"),
        ({"url": "https://stranger.example/github.com/acme/kiln"}, ""),
        ("https://github.com.stranger.example/acme/kiln", ""),
        ("gitlab:acme/kiln", ""),
        (None, ""),
    ],
)
def test_a_packages_repository_is_read_in_each_of_its_forms(registry, repository, repo):
    registry.npm("@acme/kiln", repository=repository, license={"type": "ISC"})
    package = registries.lookup("npm", "@acme/kiln")
    assert (package.repo, package.licence) == (repo, "ISC")


def test_the_source_link_wins_over_other_links(registry):
    links = {"Funding": "https://github.com/sponsors/acme", "Theme": "https://github.com/a/b"}
    registry.pypi("kiln", project_urls={**links, "Source": "https://github.com/acme/all/tree/main/kiln"})
    package = registries.lookup("pypi", "KILN")
    assert (package.name, package.repo, package.folder) == ("kiln", "acme/all", "kiln")


def test_an_unknown_name_or_version_is_none(registry):
    registry.pypi("kiln")
    assert [registries.lookup(*asked) for asked in [("pypi", "loom"), ("pypi", "kiln", "9"), ("npm", "../x")]] == [
        None
    ] * 3


@pytest.mark.parametrize(
    "body", ["<html>", [], {"name": "other", "version": "1"}, {"name": "kiln", "version": "1; id"}]
)
def test_an_answer_that_cannot_be_trusted_is_an_error(registry, body):
    registry.site.serve("/kiln/latest", body)
    with pytest.raises(FetchError):
        registries.lookup("npm", "kiln")


def test_pips_own_index_is_used_without_its_login(monkeypatch, tmp_path):
    for name in ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "pip.conf").write_text("[global]\nindex-url = https://me:secret@mirror.example/root/simple")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    assert registries.address("pypi") == "https://mirror.example/root/simple/"


def test_advisories_come_from_every_page_without_the_withdrawn(registry):
    affected = [{"package": {"name": "Kiln"}, "ranges": [{"type": "ECOSYSTEM", "events": [{"fixed": "1.1"}]}]}]
    first = {
        "vulns": [{"id": "GHSA-1", "affected": affected}, {"id": "MAL-1", "withdrawn": "2026"}],
        "next_page_token": "2",
    }
    second = {"vulns": [{"id": "GHSA-2", "database_specific": {"cwe_ids": ["CWE-506"]}}]}
    registry.site.route("/v1/query", lambda asked: (200, {}, second if "page_token" in asked.json else first))
    found = osv.vulnerabilities("pypi", "kiln", "1.0")
    assert [(one.id, one.fixed, one.malicious) for one in found] == [("GHSA-1", ("1.1",), False), ("GHSA-2", (), True)]
    assert registry.site.requests[0].json == {"package": {"name": "kiln", "ecosystem": "PyPI"}, "version": "1.0"}


@pytest.mark.parametrize("body", ["<html>", [], {"vulns": [{}]}, {"next_page_token": "for ever"}])
def test_an_unreadable_answer_from_osv_is_never_taken_as_clean(registry, body):
    registry.site.serve("/v1/query", body)
    with pytest.raises(FetchError):
        osv.vulnerabilities("npm", "kiln", "1.0.0")


@pytest.mark.parametrize(
    ("files", "size"),
    [
        ({"m-01-of-02.safetensors": 5, "m-02-of-02.safetensors": 4, "whole.safetensors": 8, "m.bin": 99}, 9),
        ({"unet/m.safetensors": 6, "unet/m.fp16.safetensors": 3, "vae/m.safetensors": 1}, 7),
        ({"m.Q2.gguf": 2, "m.Q4.gguf": 4, "m.Q8.gguf": 8}, 4),
    ],
)
def test_a_model_is_described_and_no_weights_are_fetched(registry, files, size):
    siblings = [{"rfilename": name, "size": bytes_} for name, bytes_ in files.items()]
    record = {"sha": "a" * 40, "gated": "manual", "tags": ["license:mit"], "siblings": siblings}
    registry.site.serve("/api/models/acme/Kiln-7B", record)
    run = try_target("https://huggingface.co/acme/Kiln-7B")
    assert (run.verdict, run.kind, run.size_bytes, run.licence, run.gating) == (
        "metadata_only",
        "model",
        size,
        "mit",
        "manual",
    )
    assert len(registry.site.requests) == 1


def test_a_model_that_is_not_public_is_not_tested(registry):
    registry.site.serve("/api/models/acme/kiln", status=401)
    assert try_target("hf:acme/kiln").reason == "Hugging Face has no public model named acme/kiln."
