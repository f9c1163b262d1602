"""`matchlog arbiter RULING MATCH --reason TEXT`: one more entry in a match's log."""

from argparse import Namespace

from matchlog.core.bots import house_level
from matchlog.core.catalog import find_game
from matchlog.core.errors import InputError
from matchlog.core.text import parse_number
from matchlog.log.identifiers import game_of
from matchlog.v1.log_pb2 import Person, Result, Ruling, SeatPlan, Substitution
from matchlog_services.cli.inputs import connect
from matchlog_services.cli.terminal import match_json, print_json, say


async def run(arguments: Namespace) -> None:
    match_id = arguments.match.strip().lower()
    ruling = Ruling(reason=arguments.reason)
    async with connect(arguments) as client:
        players = len((await client.get_match(match_id)).seats)
        _fill_in(ruling, arguments, match_id, players)
        info = await client.rule(
            match_id,
            ruling,
            to_update=getattr(arguments, "to_update", None),
            deal_afresh=getattr(arguments, "deal_afresh", False),
        )
    if arguments.json:
        print_json(match_json(info))
    else:
        say(f"The ruling is in the log of {match_id}, and its players have been told.")


def _fill_in(ruling: Ruling, arguments: Namespace, match_id: str, players: int) -> None:
    game = find_game(game_of(match_id))
    match arguments.ruling:
        case "pause":
            ruling.hold.SetInParent()
        case "resume":
            ruling.resume.SetInParent()
        case "note":
            ruling.note.SetInParent()
        case "call-time":
            ruling.call_time.SetInParent()
        case "add-time":
            ruling.add_time_ms = arguments.seconds * 1000
        case "take-back":
            ruling.take_back.to_entry = arguments.to or 0
        case "substitute":
            plan = SeatPlan(person=Person(person_id=arguments.person)) if arguments.person else None
            plan = plan or SeatPlan(bot=house_level(game, arguments.bot))
            ruling.substitute.CopyFrom(Substitution(seat=arguments.seat, plan=plan))
        case "result":
            if game.cooperative != (arguments.team is not None):
                needed = "--team won or --team lost" if game.cooperative else "--places"
                raise InputError(f"a result of {game.title} is given with {needed}")
            ruling.result.CopyFrom(_result(arguments, players))


def _result(arguments: Namespace, players: int) -> Result:
    places = _numbers(arguments.places, "a place", 1, players) or [1] * players
    scores = _numbers(arguments.scores, "a score") or [0]
    return Result(
        places=places,
        scores=scores * players if len(scores) == 1 else scores,
        won=arguments.team and arguments.team == "won",
        rank=_numbers(arguments.rank, "an item of the rank"),
    )


def _numbers(text: str | None, what: str, low: int = -(10**12), high: int = 10**12) -> list[int]:
    return [parse_number(word, what, low, high) for word in text.split(",")] if text else []
