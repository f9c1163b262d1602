"""The delay's arithmetic, on a recorded match whose wall clock is its match time."""

import pytest

from matchlog.core import find_game, open_table
from matchlog.log.delay import delayed, is_revealed, is_sealed
from matchlog.log.recorder import Recorder

DELAY_MS = 10_000


@pytest.fixture
def recorder():
    recorder = Recorder(open_table(find_game("volt")), bytes(32))
    recorder.history.head.info.broadcast_delay_ms = DELAY_MS
    for _ in range(2):
        seat = recorder.history.head.position.view(None).placing_seat
        recorder.act(seat, str(recorder.history.head.position.legal(seat)[0]), 1000)
    recorder.act(0, "draft move N 3, -, -", 2000)
    recorder.act(1, "program -, -, -", 3000)
    return recorder


def test_an_entry_is_shown_exactly_when_its_delay_is_over(recorder):
    def shown(wall_ms):
        return delayed(recorder.history, wall_ms).last.entry

    assert shown(DELAY_MS - 1).HasField("joined")
    assert shown(DELAY_MS).HasField("dealt")
    assert shown(DELAY_MS + 2999).action.text.startswith("draft")
    assert shown(DELAY_MS + 3000).action.text.startswith("program")


def test_a_draft_is_revealed_by_its_own_round_and_by_no_earlier_one(recorder):
    draft = len(recorder.history) - 2
    assert not is_revealed(recorder.history, draft)
    recorder.act(0, "program -, -, -", 4000)
    assert is_revealed(recorder.history, draft)
    next_draft = recorder.act(0, "draft fire N 1, -, -", 5000).entry.index
    assert not is_revealed(recorder.history, next_draft)


def test_the_seal_outlasts_the_release_by_the_delay(recorder):
    recorder.act(0, "resign", 4000)
    assert is_sealed(recorder.history.head, 4000 + DELAY_MS - 1)
    assert not is_sealed(recorder.history.head, 4000 + DELAY_MS)
