from sandbox import backends
from sandbox.backends import container


def sweep() -> None:
    """A trial's folder and processes never outlast it, but after a power cut a container's record can."""
    backend, _ = backends.self_test()
    if backend and backend.name != "bubblewrap":
        container.remove_stopped(backend.name)
