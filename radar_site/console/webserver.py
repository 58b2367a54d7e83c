"""The production web server."""

import ipaddress
import os
import socket

import psutil
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels
from granian.server import Server

from radar_site.core import links
from radar_site.core.errors import RadarError

THREADS = 4


def _url_host(address: str) -> str:
    return f"[{address}]" if ":" in address else address


def claim(host: str, port: int) -> str:
    """Check that the port is free and accept the names that it will be reached by. Gives the address to bind."""
    try:
        family, *_, where = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise RadarError(f"Can't listen on {host}:{port}: {reason}. Choose another with --host or --port.") from None
    except UnicodeError:
        raise RadarError("--host takes an address or a host name, such as 127.0.0.1.") from None
    address, names = str(where[0]), [host]
    if ipaddress.ip_address(address).is_unspecified:
        own = [entry.address for card in psutil.net_if_addrs().values() for entry in card if entry.family == family]
        names = ["127.0.0.1", socket.gethostname(), f"{socket.gethostname()}.local", *own]
    os.environ["RADAR_SERVED_AS"] = " ".join(map(_url_host, names))  # Granian's worker reads the settings afresh.
    links.remember_address(f"http://{_url_host(names[0])}:{port}")
    return address


def run(address: str, port: int) -> None:
    Server(
        "radar_site.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=1,  # It serves thousands of public pages a second, and each one more takes 80 MB.
        blocking_threads=THREADS,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    ).serve()
