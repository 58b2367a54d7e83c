"""Writing files that other programs may be reading."""

import os
import shutil
import uuid
from pathlib import Path

from radar_site.core.errors import RadarError


def write(path: Path, content: bytes) -> None:
    """Replace the file in one move, so that it is never seen or left half written."""
    path = path.resolve()  # A link stays a link.
    draft = path.with_name(f".radar-{uuid.uuid4().hex}")
    try:
        if path.exists() and path.read_bytes() == content:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RadarError(f"{path} could not be written: {error.strerror}.") from error
