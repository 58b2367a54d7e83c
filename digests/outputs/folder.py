"""Published digests as Markdown in a folder, each listed in the manifest.json there."""

import json
from pathlib import Path
from typing import Any

from digests import files
from digests.models import Digest, Dispatch, Publication
from digests.outputs import documents
from digests.outputs.outcomes import Later
from radar_site.core.errors import RadarError
from radar_site.core.text import decode


def _read(path: Path) -> Any:
    try:
        text = decode(path.read_bytes()) if path.exists() else ""
        return json.loads(text) if text.strip() else []
    except ValueError as error:
        raise RadarError(f"{path} is not valid JSON ({error}), so Radar left it alone.") from error


def _listing(manifest: Any, path: Path) -> list[Any]:
    """The manifest's list of entries, whether it stands alone or under a name."""
    if isinstance(manifest, list):
        return manifest
    if isinstance(manifest, dict):
        lists = [value for value in manifest.values() if isinstance(value, list)]
        of_files = [rows for rows in lists if any(isinstance(row, dict) and "path" in row for row in rows)]
        if len(found := of_files or [rows for rows in lists if not rows]) == 1:
            return found[0]
        if isinstance(listing := manifest.setdefault("entries", []), list):
            return listing
    raise RadarError(f"{path} holds no list of entries, so Radar left it alone.")


def _update(folder: Path, digest: Digest) -> str:
    document, manifest_path = documents.of_digest(digest), folder / "manifest.json"
    path, published = folder / document.name, digest.status == Digest.Status.PUBLISHED
    if published:  # First, so that the manifest never lists a file that is not there.
        files.write(path, document.content)
    manifest = _read(manifest_path)
    listing = _listing(manifest, manifest_path)
    ours = [row for row in listing if isinstance(row, dict) and row.get("path") == document.name]
    entry = {"category": "digest", "title": document.title, "description": document.description, "path": document.name}
    if not published:
        listing[:] = [row for row in listing if row not in ours]
    elif ours:
        ours[0].update(entry)
    else:
        listing.append(entry)
    files.write(manifest_path, f"{json.dumps(manifest, indent=2, ensure_ascii=False)}\n".encode())
    if not published:
        path.unlink(missing_ok=True)
    return f"{'Wrote' if published else 'Removed'} {path}."


def send(dispatch: Dispatch, publication: Publication) -> str:
    assert dispatch.digest
    try:
        return _update(Path(publication.markdown_folder).expanduser(), dispatch.digest)
    except (OSError, RadarError) as error:  # A drive may come back, and another program may finish its write.
        raise Later(str(error)) from error
