"""Matches that are written to a log with no server, for tests that need an export."""

from matchlog.core import find_game, open_table
from matchlog.core.game import deal_from_seed
from matchlog.core.selfplay import self_play
from matchlog.log.recorder import Recorder


def open_recorder(game="volt", players=2, seed=1, names=(), **options):
    return Recorder(open_table(find_game(game), players, options), deal_from_seed(seed), names)


def play_out(recorder):
    """Lets random bots play to the end, one action a second."""
    match = recorder.history.head
    bots = [match.table.game.bot("random", seat) for seat in range(match.table.players)]
    for step in self_play(match.table, match.position.copy(), bots):
        if step.seat is None:
            recorder.wait(step.now_ms)
        else:
            recorder.act(step.seat, str(step.action), step.now_ms)
    return recorder


def short_match(names=()):
    """Volt in twelve entries, with a refusal (4), two time-outs, a draft (7) and a resignation."""
    recorder = open_recorder(names=names)
    recorder.act(0, "place 4,4", 500)
    recorder.act(0, "draft move N 2, -, -", 41_000)
    recorder.act(1, "program -, -, -", 42_000)
    recorder.act(0, "program move N 1, -, -", 43_000)
    recorder.act(1, "resign", 44_000)
    return recorder


def long_chat(lines):
    """Magic Maze, in which each line takes about 1,700 bytes of the log."""
    recorder = open_recorder("magic-maze")
    for line in range(lines):
        recorder.act(0, f"say {line} {'𝄞' * 190}", 0)
    recorder.act(0, "resign", 0)
    return recorder


def causes(history):
    return [record.entry.WhichOneof("cause") for record in history.records]
