"""What a trial's commands printed."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from radar_site.core import limits
from radar_site.core.text import printable
from sandbox.errors import NotTested

# Characters kept at each end. A missing key is often named first, and a crash last.
KEPT_OF_COMMAND = 1_500
KEPT_OF_TRIAL = 5_000
COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def as_text(output: bytes | bytearray) -> str:
    text = printable(COLOURS.sub("", output.decode(errors="replace")))
    # Tracebacks name the Python that the sandbox borrows, and so the user.
    return text.replace(f"{Path.home()}/", "~/")


def _ends(text: str, kept: int) -> str:
    if (left_out := len(text) - 2 * kept) <= 0:
        return text
    return f"{text[:kept]}\n[{left_out:,} characters left out]\n{text[-kept:]}"


class Transcript:
    def __init__(self) -> None:
        self._parts: list[str] = []
        self._bytes = 0

    def count(self, output: bytes) -> None:
        self._bytes += len(output)
        if self._bytes > limits.TRIAL_OUTPUT_BYTES:
            raise NotTested(f"It was stopped for printing more than {limits.TRIAL_OUTPUT_BYTES // limits.MB} MB.")

    def add(self, argv: Sequence[str], output: str) -> None:
        command = shlex.join([Path(argv[0]).name, *argv[1:]])
        self._parts.append(f"$ {command}\n{_ends(output.strip(), KEPT_OF_COMMAND)}".rstrip())

    def head_and_tail(self) -> str:
        return _ends("\n\n".join(self._parts), KEPT_OF_TRIAL)
