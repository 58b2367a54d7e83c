"""The installed `radar` program, driven from outside as a user drives it."""

import json
import os
import subprocess
import sys
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("radar")


class Radar:
    def __init__(self, home, **settings):
        self.home = home
        self.env = {**os.environ, "RADAR_HOME": str(home), "RADAR_DATABASE_URL": "", **settings}

    def run(self, *args, check=True, input=""):
        done = subprocess.run([PROGRAM, *map(str, args)], env=self.env, input=input, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done

    def export(self, what):
        return [json.loads(line) for line in self.run("export", what).stdout.split("\n") if line]
