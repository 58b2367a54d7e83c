"""As much of GitHub's API as a pull request takes, for the repository ada/site."""

import base64
import hashlib
from collections import UserDict


class GitHub(UserDict):
    """Takes the place of a loopback site's routes."""

    def __init__(self, site):
        self.branches, self.pulls, self.failing = {"main": {}}, [], set()
        site.routes = self

    def get(self, path, default):
        return self.answer

    def answer(self, asked):
        path = asked.path.removeprefix("/repos/ada/site")
        if asked.headers["Authorization"] != "Bearer site-token":
            return 404, {}, {}
        if (asked.method, path) in self.failing:
            return 502, {}, {}
        if path.startswith("/contents/"):
            return self.contents(asked, path.removeprefix("/contents/"))
        if path.startswith("/git/ref/heads/"):
            return (200, {}, {"object": {"sha": "abc"}}) if path[15:] in self.branches else (404, {}, {})
        if path == "/git/refs":
            self.branches[asked.json["ref"].removeprefix("refs/heads/")] = dict(self.branches["main"])
            return 201, {}, {}
        if path == "/pulls" and asked.method == "POST":
            self.pulls.append({**asked.json, "html_url": f"https://github.example/pull/{len(self.pulls) + 1}"})
            return 201, {}, self.pulls[-1]
        if path == "/pulls":
            return 200, {}, [pull for pull in self.pulls if f"ada:{pull['head']}" == asked.query["head"]]
        return 200, {}, {"default_branch": "main"}

    def contents(self, asked, name):
        files = self.branches[asked.query.get("ref") or asked.json["branch"]]
        sha = hashlib.sha1(files[name]).hexdigest() if name in files else None
        if asked.method == "GET":
            return (
                (200, {}, {"sha": sha, "content": base64.encodebytes(files[name]).decode()}) if sha else (404, {}, {})
            )
        if asked.json.get("sha") != sha:
            return 409, {}, {}
        files[name] = base64.b64decode(asked.json["content"])
        return 201, {}, {}
