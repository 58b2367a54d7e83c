"""What both recipes need for their downloads."""

import re
import ssl
from pathlib import Path

import certifi

from radar_site.core.registries import Package
from sandbox import diagnosis
from sandbox.box import Box, Job
from sandbox.errors import Broken, NotTested

AUTHORITIES = "/tmp/etc/authorities.pem"
CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
UNRESOLVABLE = re.compile(r"No solution found|code (ERESOLVE|ETARGET|E404|EUNSUPPORTEDPROTOCOL)")
ABSENT = r"(no version of|No matching version found for) {0}(==|@)|Because {0} was not found|404 .*'{0}@"
ABSENT_VERSION = re.compile(
    r"No matching version found for|there is no version of"
    r"|only ([\w.-]+)[<=]\S+ is available and (all versions of )?\S+ depends? on \1[>=]"
)
OUTAGE = re.compile(r"\b(40[13]|429|5\d\d) [A-Z][a-z]|code E(40[13]|429|5\d\d)")


def lend_authorities(box: Box) -> None:
    """A mirror may need the machine's own authorities. Only certificates go in: such a file can also hold a key."""
    bundle = Path(ssl.get_default_verify_paths().cafile or certifi.where()).read_bytes()
    box.write(AUTHORITIES, b"\n".join(CERTIFICATE.findall(bundle)) + b"\n")


def require(box: Box, job: Job, package: Package) -> None:
    """No package code has run yet, so a package is blamed only for asking for dependencies that cannot be had."""
    if job.code == 0:
        return
    if box.gate.trouble:
        raise NotTested(box.gate.trouble)
    # The registry has just described this version, so if it has no such thing, it is a mirror that lags.
    if OUTAGE.search(job.output) or re.search(ABSENT.format(re.escape(package.name)), job.output):
        raise NotTested("The registry did not serve the download.")
    if reason := diagnosis.radars_limit(job.output):
        raise NotTested(reason)
    # A failure is final, and this mends itself when a mirror catches up or the rest of a release is published.
    if ABSENT_VERSION.search(job.output):
        raise NotTested(f"It needs a version of a dependency that the registry lacks: {diagnosis.cause(job)}")
    if UNRESOLVABLE.search(job.output):
        raise Broken(f"Its dependencies cannot be installed: {diagnosis.cause(job)}")
    raise NotTested(f"The download did not finish: {diagnosis.cause(job)}")
