import pytest

from sources.models import Candidate
from stories import adoption, decisions
from stories.alerts import banner, breaking, vulnerabilities
from stories.models import Story, Tool
from stories.stack import editing, versions
from tests.factories import make_story
from tests.stack.helpers import load, make_release, pins


@pytest.fixture
def pin(db):
    def pin(version, name="kiln", **fields):
        tool = Tool.objects.filter(name=name).first() or Tool(name=name, repo="Acme/Kiln", **fields)
        tool.version = version
        return editing.save_tool(tool)

    return pin


@pytest.fixture
def alerts(step):
    """Triage what is new, and give the versions in the banner."""

    def alerts():
        breaking.raise_alerts(step, Candidate.objects.filter(state="new"))
        return sorted(banner.standing().values_list("alert_version", flat=True))

    return alerts


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("1.9", "v1.10"),
        ("2.0.0rc1", "v2.0.0"),
        ("2.0.0-beta.9", "2.0.0-beta.10"),
        ("2.0.0-beta.2", "2.0.0-rc.1"),
        ("b9222", "b10001"),
        ("1.2", "s3fs-1.3"),
        ("16.1", "REL_16_2"),
        ("3.0", "@acme/kiln2@3.1.0"),
        ("RELEASE.2026-04-22T22-12-26Z", "RELEASE.2026-10-01T00-00-00Z"),
        ("1.2.0", "1.2.0.post1"),
        ("1.1.1", "V.1.2"),
    ],
)
def test_versions_are_ordered_as_people_order_them(older, newer):
    assert versions.is_newer(newer, older)
    assert not versions.is_newer(older, newer)


def test_a_newer_breaking_release_is_an_alert_that_keeps_the_pin_private(pin, alerts):
    tool = pin("1.10", name="my oven")
    make_release("v1.11.0")
    assert alerts() == alerts() == ["1.11.0"]
    story = Story.objects.get()
    assert (story.title, story.alert_quote, story.matched_tool) == ("kiln v1.11.0", "Removed `--fast`.", tool)
    assert "you run 1.10" in story.stack_note


@pytest.mark.parametrize("tag", ["v1.9.0", "v1.10.0"])
def test_a_release_that_the_user_has_is_dropped(pin, step, tag):
    pin("1.10")
    release = make_release(tag)
    assert breaking.raise_alerts(step, [release]) == {release.pk}
    assert (release.state, release.reason) == ("dropped", "You already run kiln 1.10.")


def test_a_harmless_release_is_left_to_triage(pin, step):
    pin("1.10")
    assert breaking.raise_alerts(step, [make_release("v1.11.0", "- Add glazes")]) == set()


@pytest.mark.parametrize(("pinned", "expected"), [("1.0", []), ("2.0.0-beta.1", ["2.0.0-rc.1"]), ("", [])])
def test_a_prerelease_alerts_only_those_who_run_one(pin, alerts, pinned, expected):
    pin(pinned)
    make_release("v2.0.0-rc.1")
    assert alerts() == expected


def test_a_monorepos_other_packages_raise_no_alert(pin, alerts):
    pin("1.0.0", name="@acme/glaze", ecosystem="npm")
    for tag in ("@acme/glaze@2.0.0", "@acme/glaze-core@5.0.0", "v9.0.0"):
        make_release(tag)
    assert alerts() == ["2.0.0"]


def test_pinning_later_finds_the_releases_already_triaged(pin, alerts):
    pin("")
    make_story(candidate=make_release("v2.0.0"))
    Candidate.objects.update(state="kept")
    assert alerts() == []
    pin("1.0")
    assert alerts() == ["2.0.0"]


def test_upgrading_moves_the_pin_and_clears_older_alerts_until_undone(pin, alerts):
    pin("1.0")
    for tag in ("v2.0.0", "v3.0.0", "v4.0.0"):
        make_release(tag)
    alerts()
    decision = adoption.upgraded(Story.objects.get(alert_version="3.0.0"), "ann")
    assert (pins(), alerts()) == ({"kiln": "3.0.0"}, ["4.0.0"])
    decisions.undo(decision, "ann")
    assert (pins(), alerts()) == ({"kiln": "1.0"}, ["2.0.0", "3.0.0", "4.0.0"])


def test_the_banner_follows_the_stack(pin, alerts):
    pin("1.0")
    make_release("v2.0.0")
    assert alerts() == ["2.0.0"]
    load("tools: [kiln==2.0]")
    assert not banner.standing()
    alerts()
    tool = pin("1.5")
    assert alerts() == ["2.0.0"]
    editing.remove_tool(tool)
    assert not banner.standing()


def test_a_killed_alert_stays_down(pin, alerts):
    pin("1.0")
    make_release("v2.0.0")
    alerts()
    decisions.kill(Story.objects.get(), "ann")
    pin("1.1")
    assert alerts() == []


@pytest.mark.parametrize(("breaks", "expected"), [(True, ["1.1.0"]), (False, [])])
def test_a_doubtful_release_is_settled_once(pin, alerts, breaks, expected):
    pin("1.0")
    make_release("v1.1.0", "- `bake` now returns a list")
    assert alerts() == []
    [doubt] = breaking.doubts()
    breaking.settle(doubt, breaks, "`bake` now returns a list")
    breaking.settle(doubt, not breaks, "`bake` now returns a list")
    assert (alerts(), breaking.doubts()) == (expected, [])


def advisory(name, *fixed, **more):
    affected = [{"package": {"name": "kiln"}, "ranges": [{"events": [{"fixed": version} for version in fixed]}]}]
    return {"id": name, "summary": f"{name} lets heat out", "affected": affected, **more}


@pytest.fixture
def known(site, settings, db):
    """The advisories that OSV has for kiln 1.2."""
    settings.RADAR_OSV_API_URL, found = site.url, []
    site.route("/v1/query", lambda asked: (200, {}, {"vulns": found} if asked.json["version"] == "1.2" else {}))
    load("kiln==1.2\nclay>=1.2\nglaze", "requirements.txt")
    load("active_projects: [{name: secret, version: 1.2, ecosystem: pypi}]")
    return found


def test_a_vulnerable_pin_is_one_alert_with_the_version_that_fixes_it(known, step, site):
    known += [
        advisory("GHSA-1", "1.1", "1.3", "2.1", aliases=["CVE-1"]),
        advisory("PYSEC-1", "1.3", aliases=["CVE-1"]),
        advisory("GHSA-2", "1.10", database_specific={"severity": "HIGH"}),
    ]
    assert [vulnerabilities.check(step).counts["alerts"] for _ in range(2)] == [1, 0]
    alert = Story.objects.get(breaking=True)
    assert (alert.alert_version, alert.alert_quote) == ("1.10", "GHSA-2 lets heat out")
    assert "2 known vulnerabilities" in alert.stack_note
    assert {asked.json["package"]["name"] for asked in site.requests} == {"kiln"}
    adoption.upgraded(alert, "ann")
    vulnerabilities.check(step)
    assert (pins()["kiln"], banner.standing().count()) == ("1.10", 0)


def test_a_new_advisory_replaces_the_alert_and_a_withdrawal_clears_it(known, step):
    for name in ("GHSA-1", "GHSA-2"):
        known.append(advisory(name, "1.3"))
        vulnerabilities.check(step)
        assert name in banner.standing().get().stack_note
    known.clear()
    vulnerabilities.check(step)
    assert not banner.standing()


def test_an_alert_with_no_fix_can_be_cleared_for_good(known, step):
    known.append(advisory("GHSA-1"))
    vulnerabilities.check(step)
    adoption.upgraded(Story.objects.get(), "ann")
    vulnerabilities.check(step)
    assert (pins()["kiln"], banner.standing().count()) == ("1.2", 0)


def test_an_alert_is_cleared_when_its_version_is_no_longer_checked(known, step):
    known.append(advisory("GHSA-1", "1.3"))
    vulnerabilities.check(step)
    load("tools: [{name: kiln, ecosystem: pypi, private: true}]")
    assert not banner.standing()


def test_an_outage_is_flagged_and_clears_nothing(known, step, site):
    known.append(advisory("GHSA-1", "1.3"))
    vulnerabilities.check(step)
    site.serve("/v1/query", status=503)
    vulnerabilities.check(step)
    assert banner.standing().count() == 1
    assert "503" in step.warnings[0]
