import socket
import threading
from contextlib import suppress

import pytest

from radar_site.core.fetch import guard


@pytest.fixture
def names(monkeypatch):
    """A resolver that knows only what is put in it. `names.asked` lists the look-ups."""

    class Names(dict):
        asked = ()

        def resolve(self, host, port):
            self.asked += (host,)
            answer = self[host]
            return answer() if callable(answer) else answer

    known = Names()
    monkeypatch.setattr(guard, "resolve", known.resolve)
    return known


@pytest.fixture
def raw_server():
    """Serve one connection with a function of its socket, for replies that are not proper HTTP. Gives the port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def start(talk):
            def serve():
                with suppress(OSError), listener.accept()[0] as peer:
                    talk(peer)

            threading.Thread(target=serve, daemon=True).start()
            return listener.getsockname()[1]

        yield start
