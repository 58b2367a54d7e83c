"""Made-up release notes, in the styles that changelogs come in."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stories.alerts import evidence


def read(notes, tag="v1.4.0"):
    return evidence.read(notes, tag, 2027)


DECLARED = [
    ("- The resolver introduces a breaking change to locks", "The resolver introduces a breaking change to locks"),
    ("- Breaking change notice: ovens start cold", "Breaking change notice: ovens start cold"),
    ("- fix(api): breaking change: ovens start cold", "fix(api): breaking change: ovens start cold"),
    ("- fix: breaking change, ovens start cold", "fix: breaking change, ovens start cold"),
    ("## ⚠ BREAKING CHANGES\n\n* **cli:** ovens start cold ([#12](https://x.example/12))", "cli: ovens start cold"),
    ("**Breaking changes**\n\n- Ovens start cold", "Ovens start cold"),
    ("Breaking changes:\n- Ovens start cold\n\nFixes:\n- A typo", "Ovens start cold"),
    ("BREAKING CHANGES\nOvens start cold.", "Ovens start cold."),
    ("- Breaking\n  - Ovens start cold\n- Other\n  - A typo", "Ovens start cold"),
    ("<h2>Breaking Changes</h2><ul><li>Ovens start <code>cold</code></li></ul>", "Ovens start `cold`"),
    ("<details><summary>Breaking changes</summary>\n\n* Ovens start cold\n</details>", "Ovens start cold"),
    ("Incompatible changes\n~~~~~~~~~~~~~~~~~~~~\n\n* Ovens start ``cold``", "Ovens start `cold`"),
    ("## Breaking changes\r\n### Ovens\r\nThey start cold.\r\n", "They start cold."),
    ("## Breaking changes\n### Ovens start cold\n```sh\nkiln --warm\n```", "Ovens start cold"),
    ("* feat(api)!: paginate ovens by @ann in https://x.example/1", "feat(api)!: paginate ovens"),
    ("- [**breaking**] Ovens start cold", "[breaking] Ovens start cold"),
    ("- Ovens start cold (breaking)", "Ovens start cold (breaking)"),
    ("- **Breaking:** ovens start cold", "Breaking: ovens start cold"),
    ("**Breaking:** ovens start cold", "Breaking: ovens start cold"),
    ("### Breaking: ovens start cold", "Breaking: ovens start cold"),
    ("### Internal\n- BREAKING: ovens start cold", "BREAKING: ovens start cold"),
    ("* 💥 Ovens start cold.", "💥 Ovens start cold."),
    ("> [!WARNING]\n> This release is not backwards compatible.", "This release is not backwards compatible."),
    ("- Ovens start cold. This is a breaking change.", "Ovens start cold. … This is a breaking change."),
    ("- Fix the sort order, which may break existing scripts", "Fix the sort order, which may break existing scripts"),
    ("## Breaking changes and deprecations\n- Deprecated `a`\n- Ovens start cold", "Ovens start cold"),
    ("- Adds glazes with no breaking changes\n- BREAKING: ovens start cold", "BREAKING: ovens start cold"),
    ("- New ovens\n\n  #### Breaking change\n\n  They start cold.", "They start cold."),
    ("- **Breaking:** `bake` takes no `**options`", "Breaking: `bake` takes no `**options`"),
    ("- Sort by name, which can break existing scripts", "Sort by name, which can break existing scripts"),
    ("See the changelog for breaking changes.", "See the changelog for breaking changes."),
]
UNDECLARED = [
    "- Removed the `--hot` option; use `--heat` as shown in the docs",
    "- Removed support for `# noqa` comments",
    "- Removed the `--fast` flag",
    "- Remove deprecated `Oven.heat()` method",
    "* feat(cli): remove the bake command",
    "- chore: drop Python 3.9",
    "- Drop support for Node.js 18",
    "- Support for PostgreSQL 12 has been removed.",
    "- The `legacy` option, which was deprecated in 1.2, has been removed.",
    "- The /v1/ovens endpoint is gone; use /v2/ovens",
    "### Removed\n- The XML exporter",
    "### Deprecations and removals\n- Removed `Oven.heat`",
    "- Renamed `max_heat` to `heat_limit`",
    "- `Oven.fire` is now called `Oven.light`",
    "### Fixes\n- rename the oven_id setting to kiln_id",
    "- Kiln now requires Python 3.11 or newer",
    "- Raise the minimum supported Rust version to 1.80",
    "- The minimum Node version is now 22",
    "- Python 3.10+ is now required",
    "- macOS 12 is no longer supported",
    "- `bake()` no longer accepts a string",
    "- The `token` argument is now required",
    "- The package is now ESM-only",
    "- Changed the default port from 8000 to 8080",
    "- Telemetry is now disabled by default",
    "- Moved `Glaze` to `kiln.finishes`",
    "- Output is sorted by name. Pass `--unsorted` to restore the previous behaviour.",
    "We have finally removed the old REST API.",
    "- Removed `bake`, and `fire` will be removed in 3.0",
    "- Removed the `--debug` flag",
    "- Removed Oven#heat",
    "- Removed bake()",
    "- Removed `bake(clay, heat)`",
    "- Renamed `bake()` to `fire()`",
    "- Added Python 3.14 to the supported versions, dropped support for Python 3.9",
    "- The default value of the `heat` parameter of `light_the_oven` and `fire_the_kiln` is now 9 instead of 3",
    "- Remove the `files` option in favour of `include`",
    "- We no longer publish images for ARMv6",
    "- `kiln fire` now requires a project file",
    "- Replaced `--hot` with `--heat`",
    "- Logs are no longer coloured by default",
    "- Output is sorted by name. Pass `--unsorted` for the old behaviour.",
]
HARMLESS = [
    "- Startup now requires 30% less memory",
    "- The CLI no longer crashes when colours are on by default",
    "- The wheel no longer ships test files",
    "",
    "No breaking changes.",
    "## Breaking changes\n\nNone.\n\n## Fixes\n- A typo",
    "## Breaking changes\n- N/A",
    "## Breaking changes\n_No breaking changes in this release._",
    "## Breaking changes\n\n## Features\n- Glazes",
    "**Breaking changes:** none",
    "## Non-breaking changes\n- Ovens are quicker",
    "## Upcoming breaking changes\n- Ovens start cold from 2.0",
    "## Line breaking\n- Long names wrap",
    "<!-- ## Breaking changes\n- list them here -->\n- Glazes",
    "- Improve line breaking in CJK text",
    "- Fix non-breaking spaces in names",
    "- Fixed a bug breaking the login page",
    "- Fix an accidental breaking change in 1.3.0",
    "- Revert the breaking change to `Oven.heat`",
    "- Add a command that detects breaking changes in schemas",
    "- This shouldn't be a breaking change for anyone.",
    "- Upgrade the parser without breaking compatibility",
    "The next major release will have breaking changes.",
    "A ground-breaking release!",
    "- Deprecated `bake`; it will be removed in 2.0",
    "- `bake` is deprecated and scheduled for removal",
    "- This is the last release to support Python 3.9",
    "- Support for Node 18 will be dropped in the next release",
    "- Remove unused imports",
    "- Remove the internal `_cache` module",
    "- Removed the experimental `--turbo` flag",
    "- Remove dependency on `six`",
    "- Remove the deprecation warning from `bake`",
    "- Removed the limit on the number of tools",
    "- Remove trailing whitespace from output",
    "- Remove the need for the `--force` flag",
    "- docs: remove the `--fast` option from the guide",
    "### Documentation\n- Renamed `intro.md` to `start.md`",
    "### CI\n- Drop Python 3.9 from the matrix",
    "- Add a `remove` command",
    "- Add drag and drop support",
    "- Add drag and drop support for files",
    "- Rename `unstable_bake` to `unstable_fire`",
    "- Removed `tox.ini`",
    "- [meta] remove commit hooks",
    "The last release had an erroneous breaking change.",
    "- Drag and drop support for files",
    "- Fix a crash when the config option is removed",
    "- Kiln no longer crashes on empty files",
    "- A token is no longer required for public ovens",
    "- Show a hint when a model is no longer available",
    "- Renamed `bake` to `fire`. The old name still works.",
    "- Rename `bake` to `fire`, keeping `bake` as an alias",
    "```\n# BREAKING: a sample commit message\n```",
    "## 1.4.0\n- Glazes\n\n## 1.0.0\n### Breaking changes\n- Ovens start cold",
    "### Removed\n- Unused helper functions",
    "### Removed\n- Nothing.",
    "- Bump `clay` from 1.0 to 2.0",
    "- Change `clay` range to `>=2.0`",
    "- Fixed logs going to stdout, which can break JSON output",
    "- Change `max_heat` to `heat_limit` in the README",
    "- Change the return type hint of `bake`",
    "- Firing now requires less memory",
    "- Remove `@ts-ignore` from the client",
    "- fix: breaking change to `Oven.heat`",
    "- Send both fields. Resolves the API's breaking change.",
    "- Add a breaking change warning to `bake`",
    "- Improve the changelog by listing breaking changes",
]


@pytest.mark.parametrize(("notes", "quote"), DECLARED)
def test_a_declared_break_is_quoted_in_the_notes_own_words(notes, quote):
    assert read(notes) == ("breaking", quote)


@pytest.mark.parametrize("notes", UNDECLARED)
def test_a_loss_is_breaking_though_nobody_says_so(notes):
    verdict, quote = read(f"- Add glazes\n\n{notes}")
    assert verdict == "breaking"
    assert quote in notes


@pytest.mark.parametrize("notes", HARMLESS)
def test_a_look_alike_is_not_breaking(notes):
    assert read(notes)[0] != "breaking"


@pytest.mark.parametrize("tag", ["2027.1.0", "v2027.0", "27.0.0", "20270101"])
def test_a_calendar_versions_new_year_means_nothing(tag):
    assert read("- Add glazes", tag) == ("harmless", "")


def test_a_major_version_alone_is_only_doubtful():
    assert read("- Add glazes", "v2.0.0") == ("doubtful", "")


def test_changed_behaviour_is_doubtful_but_breaking_in_a_major_version():
    notes = "- `bake` now returns a list"
    assert [read(notes, tag)[0] for tag in ("1.4.0", "2.0.0")] == ["doubtful", "breaking"]


def test_the_maintainers_all_clear_outweighs_a_guess():
    assert read("There are no breaking changes in this release.\n\n- Removed `bake`")[0] == "doubtful"


@given(st.lists(st.sampled_from([*"#-*`[]()<>:!|\n .", "breaking ", "Removed ", "no ", "\n  - ", "<li>", "x"])))
def test_any_notes_get_a_verdict_and_an_alert_always_has_a_quote(pieces):
    verdict, quote = read("".join(pieces))
    assert verdict in ("harmless", "doubtful") or quote
