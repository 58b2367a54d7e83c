"""Every feature through every interface, at the usual size and at ten times that: `python -m benchmarks`.

The long proofs, `benchmarks.faults` and `benchmarks.year`, are run by themselves.
"""

import subprocess
import sys

RUNS = ["interfaces 20000", "interfaces 200000", "scan", "triage", "learning", "trial", "cost", "mail"]

failed = []
for run in RUNS:
    print(f"\n# {run}", flush=True)
    name, *arguments = run.split()
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments]).returncode:
        failed.append(run)
sys.exit(f"These failed: {', '.join(failed)}" if failed else None)
