from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox import credentials, diagnosis
from sandbox.box import Job
from sandbox.recipes.python import modules_among

TRACEBACK = 'Traceback (most recent call last):\n  File "kiln.py", line 1\n    key = os.environ["KILN_API_KEY"]\n'


@pytest.mark.parametrize(
    ("output", "names"),
    [
        ("Please set KILN_TOKEN and KILN_TEAM_ID environment variables", ["KILN_TOKEN", "KILN_TEAM_ID"]),
        (TRACEBACK + "KeyError: 'KILN_API_KEY'", ["KILN_API_KEY"]),
        ("Error: No access token was provided.\nUsage:\n\n  KILN_TOKEN\n  OTHER_API_KEY", ["KILN_TOKEN"]),
        ("1 validation error for Settings\nkiln_api_key\n  Field required [type=missing]", ["KILN_API_KEY"]),
        ("Missing required environment variables:\n  - KILN_URL\n  - KILN_USER", ["KILN_URL", "KILN_USER"]),
        ("error: the following arguments are required: --api-key", []),
        (TRACEBACK + "ImportError: cannot import name 'fire'", None),
        (TRACEBACK + "TypeError: fire() missing 1 required positional argument: 'oven'", None),
        ("Warning: KILN_TOKEN is not set\nError: Cannot find module 'clay'", None),
        ("TypeError: Cannot read properties of undefined (reading 'MAX_HEAT')", None),
        ("TypeError [ERR_INVALID_ARG_TYPE]: The path must be a string", None),
        ("Usage: kiln\n\nOptions:\n  --token  Your token (required)", None),
    ],
)
def test_a_missing_credential_is_told_from_a_crash(output, names):
    assert credentials.missing(output) == names


def test_hints_leave_out_placeholders_and_plain_settings():
    readme = "KILN_API_KEY=YOUR_API_KEY KILN_PORT=1 MAX_TOKENS=9 KILN_TOKEN_TTL=5 `GITHUB_TOKEN` --sort SORT_KEY"
    assert credentials.in_readme(readme) == ["KILN_API_KEY", "GITHUB_TOKEN"]


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (f"{TRACEBACK}OSError: first\n{TRACEBACK}ValueError: last", "ValueError: last."),
        ("kiln.js:1\nthrow new Error('cold');\n^\n\nError: cold\n    at kiln.js:1:7\n\nNode.js v22", "Error: cold."),
        ("\x1b[31mno oven\x1b[0m\x07", "no oven."),
        ("Kiln has moved.\n\nSee: loom", "Kiln has moved. See: loom."),
        ("Building wheel...\nUse loom.\nerror: Failed to build `kiln`\nhint: Try again", "Use loom."),
        ("npm error code 1\nnpm error path /tmp\nnpm error command failed\nnpm error no oven", "no oven."),
        ("cc kiln.c\nkiln.c:1: error: expected ';'\nmake: stopped", "kiln.c:1: error: expected ';'."),
        ("UserWarning: old\nerror: Failed to build `kiln`\n  cause: Its version is 0", "Its version is 0."),
        ("", "it ended with status 3 and printed nothing."),
    ],
)
def test_the_cause_is_the_telling_line(output, cause):
    assert diagnosis.cause(Job(stderr=bytearray(output.encode()), code=3)) == cause


@pytest.mark.parametrize(
    ("output", "lacks"),
    [
        ("Error: a vault path is required", True),
        ('Server error: [\n  {\n    "message": "Kiln URL cannot be empty"\n  }\n]', True),
        ('ZodError: [\n  {\n    "message": "Required"\n  }\n]\n    at kiln.js:1:7', True),
        ("Error: Ovens in memory require the --hot flag.", True),
        ("No config file found in /tmp/home", True),
        (TRACEBACK + "TypeError: fire() missing 1 required positional argument: 'oven'", False),
        (TRACEBACK + "ValueError: the oven is cold", False),
    ],
)
def test_a_missing_setting_is_told_from_a_crash(output, lacks):
    assert bool(diagnosis.missing_setting(Job(stderr=bytearray(output.encode()), code=1))) is lacks


@pytest.mark.parametrize(
    ("output", "lacks"),
    [
        ("Command 'pkg-config --exists clay' returned non-zero exit status 1.", True),
        ('meson.build:3:1: ERROR: Dependency "clay" not found (tried pkg-config and cmake)', True),
        ("meson.build:3:1: ERROR: Program 'bellows' not found or not executable", True),
        ("  Could NOT find Clay (missing: CLAY_LIBRARY)", True),
        ("/usr/bin/ld: cannot find -lclay", True),
        ("Error: not found: bellows", True),
        ("OSError: Clay library not found", True),
        ("ImportError: Unable to find clay shared library", True),
        ("ImportError: failed to find libclay.  Check your installation", True),
        ('OSError: no library called "clay" was found', True),
        ("Found pkg-config: YES\nkiln.c:1: error: expected ';'", False),
        ("Error: Module not found: clay", False),
        ("Error: Cannot find module './lib/clay'", False),
        ("ModuleNotFoundError: No module named 'library'", False),
    ],
)
def test_a_missing_program_or_system_library_is_radars_limit(output, lacks):
    assert ("system library" in diagnosis.radars_limit(output)) is lacks


@given(st.binary())
def test_any_output_gives_a_short_printable_cause(output):
    cause = diagnosis.cause(Job(stdout=bytearray(output), code=1))
    assert len(cause) <= diagnosis.LONGEST_CAUSE + 1
    assert not set(cause) & set("\0\x1b\r\n")


@pytest.mark.parametrize(
    ("name", "files", "modules"),
    [
        ("pyyaml", ["_yaml/__init__.py", "yaml/__init__.py", "yaml/nodes.py", "tests/a.py"], ["yaml", "_yaml"]),
        ("acme-cloud-kiln", ["acme/cloud/kiln/__init__.py", "acme/cloud/kiln/x.py"], ["acme.cloud.kiln"]),
        ("acme-kiln", ["acme/_kiln/__init__.py", "acme/kiln/__init__.py"], ["acme.kiln", "acme._kiln"]),
        ("kiln-tools", ["kiln.py", "kiln_tools.py"], ["kiln_tools", "kiln"]),
        ("kiln", ["kiln.cpython-311-x86_64-linux-gnu.so", "kiln.libs/z.so", "../../../bin/x.py"], ["kiln"]),
    ],
)
def test_a_wheels_modules_are_read_from_its_files(name, files, modules):
    assert modules_among([*map(PurePosixPath, files)], name) == modules
