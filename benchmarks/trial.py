"""A Python trial in bubblewrap against the same check made by hand with venv and pip.

Both download real packages from the index that pip is set up for, with no cache. OSV is a stand-in on loopback.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import harness
from tests.loopback import Site
from tests.program import PROGRAM

# A library, a command-line tool and an MCP server, each with the quickest way to see it start.
PACKAGES = {
    "tenacity": ["python", "-c", "import tenacity"],
    "httpie": ["http", "--help"],
    "mcp-server-time": ["mcp-server-time", "--help"],
}
ROUNDS = 3


def with_radar(name: str) -> None:
    result = json.loads(subprocess.check_output([PROGRAM, "try", f"pypi:{name}", "--json"], stderr=subprocess.DEVNULL))
    if result["verdict"] != "worked":
        raise SystemExit(f"{name}: {result['reason']}")


def with_pip(name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        for program, *args in (["pip", "install", "--no-cache-dir", name], PACKAGES[name]):
            subprocess.run([Path(folder, "bin", program), *args], check=True, capture_output=True)


def main() -> None:
    with Site() as osv:
        osv.serve("/v1/query", {})
        osv.route("/v1/querybatch", lambda asked: (200, {}, {"results": [{}] * len(asked.json["queries"])}))
        for name in PACKAGES:
            ours, theirs = [], []
            for _ in range(ROUNDS):
                # A new home each time, since a version is tried only once.
                harness.scratch_home(
                    RADAR_SANDBOX="bubblewrap", RADAR_ALLOWED_NETWORKS="public,127.0.0.0/8", RADAR_OSV_API_URL=osv.url
                )
                harness.radar("go")
                ours.append(harness.seconds(partial(with_radar, name)))
                theirs.append(harness.seconds(partial(with_pip, name)))
            radar, pip = statistics.median(ours), statistics.median(theirs)
            harness.report(f"{name}: radar try", radar, "s")
            harness.report(f"{name}: venv and pip", pip, "s")
            harness.report(f"{name}: speed against venv and pip", pip / radar, "x", at_least=2)


if __name__ == "__main__":
    main()
