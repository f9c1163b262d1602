"""`matchlog list`: the server's matches, newest first."""

from argparse import Namespace
from datetime import datetime

from rich.table import Table
from rich.text import Text

from matchlog.core.catalog import find_game
from matchlog.core.text import printable
from matchlog.log.info import seat_names
from matchlog.log.order_causes import cause_name
from matchlog.v1.match_pb2 import STAGE_OVER, MatchInfo, Stage
from matchlog_services.cli.columns import print_table
from matchlog_services.cli.inputs import connect
from matchlog_services.cli.terminal import match_json, print_json, say, stage_word

_LAST_PRINTABLE_MS = 253_402_000_000_000  # An import may claim any time; dates end in 9999.


async def run(arguments: Namespace) -> None:
    game = arguments.game and find_game(arguments.game).name
    stages = [Stage.Value(f"STAGE_{arguments.stage.upper()}")] if arguments.stage else []
    found: list[MatchInfo] = []
    more = False
    async with connect(arguments) as client:
        async for info in client.list_matches(game=game, stages=stages, player=arguments.player):
            if more := len(found) == arguments.limit:
                break
            found.append(info)
    if arguments.json:
        for info in found:
            print_json(match_json(info))
    elif found:
        table = Table("Match", "Opened", "Players", "State", box=None)
        for info in found:
            cells = info.match_id, _opened(info), _players(info), _state(info)
            table.add_row(*(Text(printable(cell)) for cell in cells))
        print_table(table)
        if more:
            say("There are more: raise --limit.", "dim")
    else:
        say("No match fits. `matchlog new GAME` opens one.")


def _opened(info: MatchInfo) -> str:
    if not 0 < info.created_ms < _LAST_PRINTABLE_MS:
        return ""
    return f"{datetime.fromtimestamp(info.created_ms / 1000):%Y-%m-%d %H:%M}"


def _players(info: MatchInfo) -> str:
    return ", ".join(name or "(free)" for name in seat_names(info))


def _state(info: MatchInfo) -> str:
    state = stage_word(info.stage)
    if info.HasField("voided"):
        cause = cause_name(info.voided.cause).replace("_", " ")
        state = f"void ({cause})" if cause else "void"
    elif info.result.HasField("won"):
        state = "won" if info.result.won else "lost"
    elif info.stage == STAGE_OVER:
        places = zip(seat_names(info), info.result.places, strict=True)
        best = [name for name, place in places if place == 1]
        state = f"{best[0]} won" if len(best) == 1 else "drawn"
    return ", ".join([state, *["fork"] * bool(info.parent_id), *["imported"] * info.imported])
