"""The installed program, killed while Claude is answering."""

import pytest

from tests.claude.standin import Claude
from tests.factories import atom
from tests.newsroom.conftest import ARTICLE


@pytest.mark.parametrize("kind", ["Scores", "Draft"])
def test_a_call_in_flight_at_a_sigkill_is_counted_and_not_made_again(radar, site, tmp_path, kind):
    radar.env |= {f"RADAR_{name}_URL": site.url for name in ("GITHUB_API", "HN_API", "MCP_REGISTRY", "NPM", "PYPI")}
    (stack := tmp_path / "stack.yaml").write_text("tools: [Python]\nknown_gaps: [build cache]\n")
    entry = ("Kiln: a build cache for Python", site.serve("/kiln", ARTICLE), ARTICLE)
    radar.run("sources", "add", site.serve("/feed", atom(entry)))
    radar.run("stack", "import", stack)
    with Claude() as claude:
        radar.env |= claude.env
        with radar.started("now") as process:
            claude.before_reply = lambda call: call.kind == kind and process.kill()
            assert process.wait(120) < 0
        radar.run("now")
    assert (len(claude.asked(kind)), claude.paid_twice(), claude.violations) == (1, [], [])
    assert [line["state"] for line in radar.export("spend")].count("reserved") == 1
    assert "Kiln" in next(radar.home.glob("briefs/*_radar.md")).read_text()
