import pytest
from oldbones.core.gothic.adapter.frames import whole_rate
from oldbones.core.scene import Animation


@pytest.mark.parametrize(("rate", "written"), [(25, 25), (12.5, 25), (29.97, 30), (None, 25)])
def test_a_new_asc_gets_a_whole_rate_that_keeps_keys_on_frames_where_it_can(rate, written):
    assert whole_rate(Animation(1, "Walk", rate=rate)) == written
