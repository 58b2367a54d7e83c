import json
import re

import pytest
import yaml

from digests import dispatching, publishing
from digests.models import Dispatch
from radar_site.core.errors import RadarError
from tests.digests.github import GitHub
from tests.digests.samples import configure, publish

THEIRS = {"category": "notes", "title": "Café", "path": "cafe.md", "stars": 3}


@pytest.fixture
def folder(tmp_path):
    configure(markdown_folder=str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("around", [lambda rows: rows, lambda rows: {"version": 2, "tags": ["a"], "files": rows}])
def test_the_manifest_gains_one_entry_and_keeps_what_it_held(folder, jobs, around):
    manifest = folder / "manifest.json"
    manifest.write_text(json.dumps(around([THEIRS])), encoding="utf-8-sig")
    digest = publish("Kiln")
    jobs.run()
    publishing.correct(digest.entries.get(), "ada", note="Its name.", title="Klin", summary="")
    jobs.run()
    ours = {"category": "digest", "title": "Klin", "description": "Klin", "path": f"{digest.slug}-digest.md"}
    assert json.loads(manifest.read_text()) == around([THEIRS, ours])
    assert "Its name." in (folder / ours["path"]).read_text()
    publishing.withdraw(digest, "ada")
    jobs.run()
    assert json.loads(manifest.read_text()) == around([THEIRS])
    assert not (folder / ours["path"]).exists()


def test_a_manifest_that_is_not_json_is_left_alone(folder, jobs):
    (folder / "manifest.json").write_text("[{,")
    publish("Kiln")
    jobs.run()
    assert (folder / "manifest.json").read_text() == "[{,"
    assert "not valid JSON" in Dispatch.objects.get().result


@pytest.fixture
def github(site, settings):
    settings.RADAR_GITHUB_API_URL, settings.RADAR_SITE_REPO_TOKEN = site.url, "site-token"
    configure(site_repo="ada/site")
    return GitHub(site)


def test_a_digest_and_its_feature_each_open_a_pull_request(github, jobs):
    digest = publish("Kiln: a story", feature="In depth.")
    jobs.run()
    assert [dispatch.result[-6:] for dispatch in digest.dispatches.order_by("id")] == ["pull/1", "pull/2"]
    name = f"{digest.slug}-kiln-a-story-feature"
    _, front, body = github.branches[f"radar/{name}"][f"_posts/{name}.md"].decode().split("---\n")
    assert yaml.safe_load(front) == {
        "title": "Kiln: a story",
        "description": "Kiln fires builds.",
        "date": digest.date,
        "category": "feature",
    }
    assert ("In depth." in body, github.branches["main"]) == (True, {})


def test_a_second_try_and_a_correction_use_the_same_pull_request(github, jobs):
    github.failing.add(("POST", "/pulls"))
    digest = publish("Kiln")
    jobs.run()
    github.failing.clear()
    dispatching.retry(Dispatch.objects.get())
    publishing.correct(digest.entries.get(), "ada", note="Its name.", title="Klin", summary="")
    jobs.run()
    (pull,) = github.pulls
    assert [b"Its name." in content for content in github.branches[pull["head"]].values()] == [True]


def test_a_correction_after_the_merge_branches_from_what_was_merged(github, jobs):
    digest = publish("Kiln")
    jobs.run()
    github.branches["main"] |= github.branches[github.pulls[0]["head"]]
    publishing.correct(digest.entries.get(), "ada", note="Its name.", title="Klin", summary="")
    jobs.run()
    assert [pull["title"].split()[0] for pull in github.pulls] == ["Add", "Correct"]
    assert len({pull["head"] for pull in github.pulls}) == 2


def test_a_token_that_cannot_see_the_repository_is_named(github, jobs, settings):
    settings.RADAR_SITE_REPO_TOKEN = "another"
    publish("Kiln")
    jobs.run()
    assert "RADAR_SITE_REPO_TOKEN" in Dispatch.objects.get(status="failed").result


def test_every_link_of_an_export_under_a_subfolder_leads_to_a_file(command, tmp_path):
    publish("Loom")
    publish("Kiln")
    command("site", "export", tmp_path / "radar", "--url", "https://ada.example/radar/")
    found = {
        link for page in tmp_path.rglob("*.html") for link in re.findall(r'(?:href|src)="/([^"#]*)', page.read_text())
    }
    assert len(found) > 8
    assert [link for link in found if not (tmp_path / (link + "index.html" * link.endswith("/"))).is_file()] == []
    assert "https://ada.example/radar/digests/" in (tmp_path / "radar" / "feed.xml").read_text()


def test_a_withdrawn_digest_leaves_the_export_and_other_files_stay(tmp_path, jobs):
    folder = tmp_path / "site"
    configure(static_folder=str(folder), static_url="https://ada.example")
    digest = publish("Kiln")
    jobs.run()
    (folder / "CNAME").write_text("ada.example")
    publishing.withdraw(digest, "ada")
    jobs.run()
    assert not [path for path in folder.rglob("*") if path.is_file() and b"Kiln" in path.read_bytes()]
    assert ((folder / "CNAME").exists(), (folder / "digests").exists()) == (True, False)


def test_an_export_never_overwrites_another_site(command, tmp_path):
    (folder := tmp_path / "site").mkdir()
    (folder / "index.html").write_text("Mine")
    with pytest.raises(RadarError, match="did not write"):
        command("site", "export", folder, "--url", "https://ada.example")
    assert (folder / "index.html").read_text() == "Mine"


def test_an_export_is_kept_apart_from_the_database_and_takes_a_plain_address(command, home):
    for folder in (home, home.parent):
        with pytest.raises(RadarError, match="database and keys"):
            command("site", "export", folder, "--url", "https://ada.example")
    with pytest.raises(RadarError, match="without a"):
        command("site", "export", home / "site", "--url", "https://ada.example/?ref=x")
