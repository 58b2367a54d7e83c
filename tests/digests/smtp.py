"""A real SMTP server on loopback, which can be told to misbehave."""

import asyncio
import email
import email.policy
from collections import Counter
from types import SimpleNamespace

from aiosmtpd.controller import Controller

from tests.loopback import free_port
from tests.program import PATIENCE, wait_until

DROP = object()


class Mailbox:
    """`at_recipient` and `at_data` take the address, and give a refusal, `DROP`, or None to accept."""

    def __init__(self, keep=True, **options):
        self.keep, self.raw, self.received = keep, [], Counter()
        self.at_recipient = self.at_data = lambda address: None
        # Given this object, the server would read `messages`, and so parse them all, at each connection.
        handler = SimpleNamespace(handle_RCPT=self.handle_RCPT, handle_DATA=self.handle_DATA)
        self.controller = Controller(handler, hostname="127.0.0.1", port=free_port(), ready_timeout=PATIENCE, **options)
        self.url = f"smtp://127.0.0.1:{self.controller.port}"

    @property
    def messages(self):
        return [email.message_from_bytes(raw, policy=email.policy.default) for raw in self.raw]

    def wait_until_idle(self):
        """The server may still be reading what a client sent before it died."""
        wait_until(lambda: not asyncio.all_tasks(self.controller.loop))

    async def handle_RCPT(self, server, session, envelope, address, options):
        answer = self.at_recipient(address)
        if answer is DROP:
            server.transport.abort()
        elif answer is None:
            envelope.rcpt_tos.append(address)
        return answer if isinstance(answer, str) else "250 OK"

    async def handle_DATA(self, server, session, envelope):
        answer = self.at_data(envelope.rcpt_tos[0])
        if isinstance(answer, str):
            return answer
        self.received.update(envelope.rcpt_tos)
        if self.keep:
            self.raw.append(envelope.content)
        if answer is DROP:
            server.transport.abort()
        return "250 OK"

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *error):
        self.controller.stop()


def part(message, kind):
    return message.get_body([kind]).get_content()
