"""A digest or feature, committed on its own branch of the editor's site repository and opened as a pull request.

Each step first looks at what is there, so a second try finishes the first one's work and doubles nothing.
"""

import base64
from typing import Any
from urllib.parse import quote, urlencode

from django.conf import settings

from digests.models import Digest, Dispatch, Publication
from digests.outputs import documents
from digests.outputs.outcomes import request, require_ok
from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply, github_headers


def _ask(repo: str, path: str = "", method: str = "GET", **body: str) -> Reply:
    headers = github_headers() | {"Authorization": f"Bearer {settings.RADAR_SITE_REPO_TOKEN}"}
    url = f"{settings.RADAR_GITHUB_API_URL}/repos/{repo}{path}"
    return request("GitHub", url, method=method, headers=headers, json=body or None)


def _answer(reply: Reply) -> Any:
    return require_ok("GitHub", reply).json()


def _file(repo: str, path: str, ref: str) -> tuple[str, bytes]:
    """Its blob's id and its content, both empty if it is not there."""
    reply = _ask(repo, f"/contents/{quote(path)}?{urlencode({'ref': ref})}")
    if reply.status == 404:
        return "", b""
    found = _answer(reply)
    return found["sha"], base64.b64decode(found["content"])


def _commit(repo: str, base: str, branch: str, path: str, content: bytes, message: str) -> None:
    if _ask(repo, f"/git/ref/heads/{branch}").status == 404:
        head = _answer(_ask(repo, f"/git/ref/heads/{quote(base)}"))["object"]["sha"]
        _answer(_ask(repo, "/git/refs", "POST", ref=f"refs/heads/{branch}", sha=head))
    sha, present = _file(repo, path, branch)
    if present != content:
        change = {"message": message, "branch": branch, "content": base64.b64encode(content).decode()}
        _answer(_ask(repo, f"/contents/{quote(path)}", "PUT", **change, **({"sha": sha} if sha else {})))


def send(dispatch: Dispatch, publication: Publication) -> str:
    if not settings.RADAR_SITE_REPO_TOKEN:
        raise RadarError("Set RADAR_SITE_REPO_TOKEN to a token that may write that repository's contents and pulls.")
    if not dispatch.digest or dispatch.digest.status != Digest.Status.PUBLISHED:
        raise RadarError("The digest was withdrawn before its pull request was opened.")
    document = documents.of_feature(dispatch.entry) if dispatch.entry else documents.of_digest(dispatch.digest)
    repo, path = publication.site_repo, f"{publication.site_repo_folder}/{document.name}"
    about = _ask(repo)
    if about.status == 404:
        raise RadarError(f"GitHub has no repository {repo} that RADAR_SITE_REPO_TOKEN may see.")
    base = _answer(about)["default_branch"]
    merged_sha, merged = _file(repo, path, base)
    if merged == document.content:
        return f"{path} is already on {base}."
    # After a squashed merge the first branch would conflict with its own copy, so a correction starts afresh.
    branch = f"radar/{document.name.removesuffix('.md')}" + (f"-{merged_sha[:7]}" if merged_sha else "")
    # No feed's words go in these, where "@name" and "fixes #1" have effects.
    title = f"{'Correct' if merged_sha else 'Add'} the {document.category} of {dispatch.digest.slug}"
    _commit(repo, base, branch, path, document.content, title)
    query = urlencode({"head": f"{repo.split('/')[0]}:{branch}", "state": "open"})
    pulls = _answer(_ask(repo, f"/pulls?{query}")) or [
        _answer(_ask(repo, "/pulls", "POST", title=title, head=branch, base=base, body=f"`{path}`, from Radar."))
    ]
    return str(pulls[0]["html_url"])
