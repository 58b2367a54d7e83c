"""Start the demo of the Radar installed beside this Python, and see that its cycle, pages and files are whole."""

import re
import socket
import subprocess
import sys
from pathlib import Path

import httpx2

with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
command = [Path(sys.executable).with_name("radar"), "demo", "--port", str(port)]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as demo:
    try:
        link = next(line.strip() for line in demo.stdout if "/setup/" in line)
        patient = httpx2.HTTPTransport(retries=8)
        browser = httpx2.Client(base_url=f"http://127.0.0.1:{port}", transport=patient, timeout=60)
        browser.get(link).raise_for_status()
        account = {"username": "editor", "password1": "plum-tractor-7", "password2": "plum-tractor-7"}
        account["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        queue = browser.post(link, data=account, follow_redirects=True).raise_for_status().text
        assert "Tabwright" in queue, "the cycle left no story in the queue"
        for path in ["/", "/admin/", *re.findall(r'"(/static/[^"]+)"', queue)]:
            browser.get(path).raise_for_status()
    finally:
        demo.terminate()
