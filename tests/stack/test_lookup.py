import pytest

from stories.models import Tool
from stories.stack import editing, lookup
from tests.stack.helpers import load, targets


@pytest.fixture(autouse=True)
def services(site, settings, db):
    settings.RADAR_PYPI_URL = settings.RADAR_NPM_URL = settings.RADAR_GITHUB_API_URL = site.url
    info = {"name": "kiln", "version": "2.0", "project_urls": {"Source": "https://github.com/acme/kiln"}}
    site.serve("/pypi/kiln/json", {"info": info})


def found_by_search(site, **stars):
    items = [{"full_name": name.replace("_", "/"), "stargazers_count": count} for name, count in stars.items()]
    site.serve("/search/repositories", {"items": items})


def test_an_import_leaves_a_job_that_finds_and_watches_the_repository(site, jobs, step):
    load("kiln==1.0\nunknown==1.0", "requirements.txt")
    jobs.run()
    lookup.find_repositories(step)
    assert targets("github_releases") == ["acme/kiln"]
    assert len(site.requests) == 2


@pytest.mark.parametrize(
    ("stars", "expected"),
    [
        ({"acme_glaze": 9000, "bob_glaze": 40, "ann_glaze-ui": 20000}, ["acme/glaze"]),
        ({"acme_glaze": 9000, "bob_glaze": 7000}, []),
        ({"bob_glaze": 40}, []),
    ],
)
def test_a_bare_name_gets_a_repository_only_if_one_clearly_owns_it(site, step, stars, expected):
    found_by_search(site, **stars)
    load("tools: [Glaze]")
    lookup.find_repositories(step)
    assert targets("github_releases") == expected


def test_private_names_and_common_picks_are_asked_of_nobody(site, step):
    load("tools: [Ollama, Postgres]\nactive_projects: [secret]\nmcp_servers: [payroll]\nmodels_local: [my-tune]")
    lookup.find_repositories(step)
    assert site.requests == []
    assert targets("github_releases") == ["ollama/ollama"]


@pytest.mark.parametrize(("repo", "ecosystem"), [("acme/kiln", "pypi"), ("other/kiln", "")])
def test_a_pinned_tool_gets_the_package_that_names_its_repository(step, repo, ecosystem):
    load(f"tools: [{{name: Kiln, repo: {repo}, version: 1.0}}]")
    lookup.find_repositories(step)
    assert Tool.objects.get().ecosystem == ecosystem


def test_a_refusal_is_flagged_and_tried_again(site, step):
    site.serve("/search/repositories", status=403)
    load("tools: [glaze]")
    lookup.find_repositories(step)
    assert "403" in step.warnings[0]
    found_by_search(site, acme_glaze=9000)
    assert lookup.find_repositories(step).counts == {"found": 1}


def test_a_repository_that_the_editor_cleared_stays_cleared(step):
    load("tools: [{name: uv, repo: astral-sh/uv}]")
    tool = Tool.objects.get()
    tool.repo = ""
    editing.save_tool(tool)
    lookup.find_repositories(step)
    assert targets("github_releases") == []
