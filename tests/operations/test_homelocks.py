import multiprocessing
import signal

import pytest

from radar_site.console import homelocks
from radar_site.core.errors import RadarError


def take():
    with homelocks.held("running", refusal="It is taken."):
        return True


def test_a_lock_ends_with_its_block_though_a_forked_child_lives_on():
    child = multiprocessing.get_context("fork").Process(target=signal.pause)
    try:
        with homelocks.held("running", shared=True):
            child.start()
            with pytest.raises(RadarError, match="taken"):
                take()
        assert take()
    finally:
        child.kill()
        child.join()
