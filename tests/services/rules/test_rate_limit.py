import pytest

from matchlog.core import find_game, open_table
from matchlog.log.recorder import Recorder
from matchlog.runtime.errors import ServiceError
from matchlog_services.rules.rate_limit import SeatRateLimit


def test_a_seat_with_no_allowance_left_still_has_its_first_late_action_kept():
    recorder = Recorder(open_table(find_game("magic-maze"), 1, {"sand_seconds": 1}), bytes(32))
    recorder.act(0, "start", 0)
    spent = SeatRateLimit(burst=0)
    with pytest.raises(ServiceError, match="slow down"):
        spent.spend(recorder.history.head.seats[0])
    recorder.wait(1000)
    spent.spend(recorder.history.head.seats[0])
    recorder.act(0, "steal", 1001)
    with pytest.raises(ServiceError, match="slow down"):
        spent.spend(recorder.history.head.seats[0])
