"""What the sandboxes of one trial share: the clock, the output, and the check for malware."""

from dataclasses import dataclass, field

from radar_site.core import killswitch, osv, registries
from radar_site.core.fetch import FetchError
from radar_site.core.registries import Package
from sandbox.box import Backend, Box
from sandbox.errors import Malware, NotTested
from sandbox.transcript import Transcript


@dataclass
class Attempt:
    backend: Backend
    deadline: float
    attended: bool  # The user asked for it just now.
    transcript: Transcript = field(default_factory=Transcript)
    unchecked: bool = False

    def box(self, package: Package) -> Box:
        killswitch.check()
        registry = [registries.address(package.ecosystem)]
        if package.ecosystem == "pypi":  # Its files are on another host, which the index names and no package chooses.
            registry += [file.url for file in registries.python_files(package.name)]
        return Box(self.backend, self.deadline, self.transcript, registry)

    def vet(self, ecosystem: str, name: str, version: str | None) -> None:
        try:
            advisories = osv.vulnerabilities(ecosystem, name, version)
        except FetchError as error:
            self._go_unchecked(error)
            return
        for advisory in advisories:
            if advisory.malicious:
                raise Malware(f"OSV lists it as malicious ({advisory.id}), so it was not run.")

    def vet_dependencies(self, ecosystem: str, dependencies: list[tuple[str, str]]) -> None:
        if self.unchecked:
            return
        try:
            found = osv.malware_among(ecosystem, dependencies)
        except FetchError as error:
            self._go_unchecked(error)
            return
        if found:
            raise Malware(f"It depends on {found[0]}, which OSV lists as malicious ({found[1]}), so it was not run.")

    def _go_unchecked(self, error: FetchError) -> None:
        if not self.attended:
            raise NotTested("OSV could not be asked whether it is malware, so its trial waits.") from error
        self.unchecked = True
