"""A model is described from Hugging Face's record of it. No weights are downloaded."""

import re
from collections import Counter
from pathlib import PurePosixPath
from typing import Any

from django.conf import settings

from radar_site.core.fetch import fetch
from radar_site.core.text import one_line
from sandbox.errors import NotTested
from sandbox.models import SandboxRun

Gating = SandboxRun.Gating
NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,95}/[A-Za-z0-9][\w.-]{0,95}", re.ASCII)
# A repository often holds the same weights several times over. The size is that of the first format that it has.
FORMATS = (".safetensors", ".gguf", ".bin", ".pt", ".pth", ".onnx")
SHARD = re.compile(r"-\d+-of-\d+")


def _size(files: list[dict[str, Any]]) -> int | None:
    for suffix in FORMATS:
        sets: Counter[str] = Counter()
        for file in files:
            if file["rfilename"].endswith(suffix):
                sets[SHARD.sub("", file["rfilename"])] += int(file.get("size") or 0)
        if suffix == ".gguf" and sets:
            # Each is the whole model at another precision, and most people take a middle one.
            return sorted(sets.values())[len(sets) // 2] or None
        # Within a folder, sets are variants. Across folders they are the parts of a pipeline.
        largest: dict[PurePosixPath, int] = {}
        for name, size in reversed(sets.most_common()):
            largest[PurePosixPath(name).parent] = size
        if largest:
            return largest.get(PurePosixPath()) or sum(largest.values()) or None
    return sum(int(file.get("size") or 0) for file in files) or None


def _licence(model: dict[str, Any]) -> str:
    card = model.get("cardData") or {}
    tagged = [tag.removeprefix("license:") for tag in model.get("tags") or [] if tag.startswith("license:")]
    licence = card.get("license_name") or card.get("license") or tagged
    return one_line(", ".join(licence) if isinstance(licence, list) else licence)[:200]


def describe(run: SandboxRun) -> None:
    reply = fetch(f"{settings.RADAR_HUGGINGFACE_URL}/api/models/{run.name}?blobs=true", configured=True)
    if reply.status in (401, 404):  # It answers alike for what is private and what doesn't exist.
        raise NotTested(f"Hugging Face has no public model named {run.name}.")
    if not reply.ok:
        raise NotTested(f"Hugging Face answered with status {reply.status}.")
    try:
        model = reply.json()
        run.version = one_line(model.get("sha") or "")[:12]
        run.size_bytes, run.licence = _size(model.get("siblings") or []), _licence(model)
        gated = model.get("gated")
    except (ValueError, LookupError, TypeError, AttributeError):
        raise NotTested("Hugging Face sent an answer that Radar cannot read.") from None
    run.gating = Gating.OPEN if not gated else Gating.AUTO if gated == "auto" else Gating.MANUAL
    run.credentials = ["HF_TOKEN"] if gated else []
    run.verdict, run.install_cmd = SandboxRun.Verdict.METADATA_ONLY, f"hf download {run.name}"
    run.reason = "Radar downloads no weights, so the model was not run."
