"""What both recipes need for their downloads."""

import re
import ssl
from pathlib import Path

import certifi

from sandbox import diagnosis
from sandbox.box import Box, Job
from sandbox.errors import Broken, NotTested

AUTHORITIES = "/tmp/etc/authorities.pem"
CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
UNRESOLVABLE = re.compile(r"No solution found|code (ERESOLVE|ETARGET|E404|EUNSUPPORTEDPROTOCOL)")
OUTAGE = re.compile(r"\b(40[13]|429|5\d\d) [A-Z][a-z]|code E(40[13]|429|5\d\d)")


def lend_authorities(box: Box) -> None:
    """A mirror may need the machine's own authorities. Only certificates go in: such a file can also hold a key."""
    bundle = Path(ssl.get_default_verify_paths().cafile or certifi.where()).read_bytes()
    box.write(AUTHORITIES, b"\n".join(CERTIFICATE.findall(bundle)) + b"\n")


def require(box: Box, job: Job) -> None:
    """No package code has run yet, so a package is blamed only for asking for dependencies that cannot be had."""
    if job.code == 0:
        return
    if reason := box.gate.trouble or diagnosis.radars_limit(job.output):
        raise NotTested(reason)
    if OUTAGE.search(job.output):
        raise NotTested("The registry did not serve the download.")
    if UNRESOLVABLE.search(job.output):
        raise Broken(f"Its dependencies cannot be installed: {diagnosis.cause(job)}")
    raise NotTested(f"The download did not finish: {diagnosis.cause(job)}")
