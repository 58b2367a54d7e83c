"""Known vulnerabilities and malware, from OSV."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings

from radar_site.core.fetch import FetchError, fetch
from radar_site.core.registries import canonical
from radar_site.core.text import one_line

ECOSYSTEMS = {"pypi": "PyPI", "npm": "npm"}
MALWARE = "MAL-"
MALICIOUS_CODE = "CWE-506"  # How GitHub's advisories mark malware.
MOST_PAGES = 20
BATCH = 1000


class OsvError(FetchError):
    def __init__(self, problem: str = "sent an answer that Radar cannot read") -> None:
        super().__init__(f"OSV {problem}.")


@dataclass(frozen=True)
class Advisory:
    id: str
    summary: str = ""
    aliases: tuple[str, ...] = ()
    severity: str = ""  # LOW, MODERATE, HIGH or CRITICAL, where the advisory says.
    fixed: tuple[str, ...] = ()  # The first fixed version of each affected line of releases.
    malicious: bool = False

    @property
    def url(self) -> str:
        return f"https://osv.dev/vulnerability/{self.id}"


def _query(ecosystem: str, name: str, version: str | None) -> dict[str, Any]:
    return {"package": {"name": name, "ecosystem": ECOSYSTEMS[ecosystem]}} | ({"version": version} if version else {})


def _post(path: str, query: dict[str, Any]) -> Any:
    reply = fetch(f"{settings.RADAR_OSV_API_URL}/v1/{path}", method="POST", json=query)
    if not reply.ok:
        raise OsvError(f"answered with status {reply.status}")
    return reply.json()


def _advisory(entry: dict[str, Any], ecosystem: str, name: str) -> Advisory:
    extra, aliases = entry.get("database_specific") or {}, tuple(entry.get("aliases") or ())
    fixed = [
        event["fixed"]
        for affected in entry.get("affected") or ()
        if canonical(ecosystem, affected.get("package", {}).get("name", name)) == canonical(ecosystem, name)
        for span in affected.get("ranges") or ()
        if span.get("type") != "GIT"
        for event in span.get("events") or ()
        if "fixed" in event
    ]
    return Advisory(
        id=one_line(entry["id"]),
        summary=one_line(entry.get("summary") or (entry.get("details") or "")[:300]),
        aliases=aliases,
        severity=one_line(extra.get("severity") or ""),
        fixed=tuple(map(one_line, fixed)),
        malicious=any(known.startswith(MALWARE) for known in (entry["id"], *aliases))
        or MALICIOUS_CODE in (extra.get("cwe_ids") or ()),
    )


def vulnerabilities(ecosystem: str, name: str, version: str | None) -> list[Advisory]:
    """Advisories in force for this version, or for any version. Raises `FetchError` if OSV can't say."""
    query = _query(ecosystem, name, version)
    found: list[Advisory] = []
    try:
        for _ in range(MOST_PAGES):
            page = _post("query", query)
            found += [_advisory(entry, ecosystem, name) for entry in page.get("vulns", ()) if "withdrawn" not in entry]
            if not page.get("next_page_token"):
                return found
            query["page_token"] = page["next_page_token"]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise OsvError from None
    raise OsvError("sent more pages than Radar reads")


def malware_among(ecosystem: str, packages: list[tuple[str, str]]) -> tuple[str, str] | None:
    """The name and advisory id of the first malicious one among many (name, version) pairs."""
    try:
        for start in range(0, len(packages), BATCH):
            batch = packages[start : start + BATCH]
            answers = _post("querybatch", {"queries": [_query(ecosystem, *package) for package in batch]})["results"]
            for (name, _), answer in zip(batch, answers, strict=True):
                for entry in answer.get("vulns", ()):
                    if entry["id"].startswith(MALWARE):
                        return name, one_line(entry["id"])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise OsvError from None
    return None
