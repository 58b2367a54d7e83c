"""Give half of a large scan to a second process, since reading feeds holds Python to one core."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from multiprocessing.connection import Connection

from django.db import connections

from sources.recording import Report
from sources.scanner import Plan

FEWEST_SOURCES = 200


def is_worth_halving(plan: Plan) -> bool:
    # Forking is safe on Linux, in a process with no other thread.
    can_fork = sys.platform == "linux" and threading.active_count() == 1 and len(os.sched_getaffinity(0)) > 1
    return can_fork and len(plan) > 1 and sum(map(len, plan.values())) >= FEWEST_SOURCES


def _help(work: Callable[[Plan], Report], share: Plan, sender: Connection) -> None:
    # The parent does this share again if no report comes, and then meets the same error itself.
    with suppress(Exception, KeyboardInterrupt):
        sender.send(work(share))


def in_halves(work: Callable[[Plan], Report], plan: Plan) -> Report:
    hosts = list(plan.items())
    ours, theirs = dict(hosts[::2]), dict(hosts[1::2])
    connections.close_all()  # Each process opens its own.
    receiver, sender = multiprocessing.Pipe(duplex=False)
    helper = multiprocessing.get_context("fork").Process(target=_help, args=(work, theirs, sender), daemon=True)
    with receiver:
        with sender:
            helper.start()
        report = work(ours)
        try:
            other = receiver.recv()
        except EOFError:
            other = work(theirs)
    return Report(*(getattr(report, field.name) + getattr(other, field.name) for field in fields(Report)))
