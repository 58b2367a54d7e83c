import threading
import uuid
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from radar_site.core import leases
from radar_site.core.models import Lease

pytestmark = pytest.mark.django_db


def left_by(home, seconds):
    expires_at = timezone.now() + timedelta(seconds=seconds)
    return Lease.objects.create(name="cycle", token=uuid.uuid4(), home=home, expires_at=expires_at)


def test_a_held_lease_refuses_a_second_holder_until_it_is_released():
    with leases.held("cycle"), pytest.raises(leases.Busy, match="Another cycle"), leases.held("cycle"):
        pass
    assert not leases.is_held("cycle")


def test_a_dead_holder_on_this_machine_is_replaced_at_once():
    left_by(leases.this_home(), seconds=100)
    with leases.held("cycle"):
        assert leases.is_held("cycle")


def test_a_holder_that_slept_past_its_expiry_keeps_its_lease():
    with leases.held("cycle"):
        Lease.objects.update(expires_at=timezone.now() - timedelta(hours=8))
        assert leases.is_held("cycle")


@pytest.mark.parametrize(("seconds", "held"), [(100, True), (-1, False)])
def test_another_machines_lease_holds_until_it_expires(seconds, held):
    left_by("other:/home", seconds)
    leases.sweep()
    assert leases.is_held("cycle") is held
    assert Lease.objects.exists() is held


@pytest.mark.django_db(transaction=True)
def test_waiting_holders_take_turns():
    inside, most = [], []

    def take_a_turn():
        for _ in range(10):
            with leases.held("cycle", wait=60):
                inside.append(1)
                most.append(Lease.objects.count() * len(inside))
                inside.pop()
        connection.close()

    left_by("other:/home", seconds=-1)
    threads = [threading.Thread(target=take_a_turn) for _ in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert most == [1] * 60
