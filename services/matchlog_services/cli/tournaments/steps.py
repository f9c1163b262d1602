"""The commands that each take one step in a hosted tournament."""

import secrets
from argparse import Namespace
from typing import Any

from grpc import StatusCode

from matchlog.client import Client, ServerError
from matchlog.core.errors import InputError
from matchlog.core.text import parse_number
from matchlog.log.deal import RANDOMNESS_BYTES
from matchlog.tournament.reports.schema import Report
from matchlog.tournament.state import ACTIVE, DISQUALIFIED, WITHDRAWN
from matchlog.v1.log_pb2 import Result
from matchlog.v1.tournament_pb2 import TournamentView
from matchlog_services.cli.tournaments.reading import find_entrant, find_match

_STATUSES = {"withdraw": WITHDRAWN, "disqualify": DISQUALIFIED, "reinstate": ACTIVE}
_LARGEST = 10**12


async def take_step(client: Client, event: Report, arguments: Namespace) -> TournamentView:
    reason = getattr(arguments, "reason", "")
    try:
        return await client.tournaments.direct(event.id, reason, **_step(event, arguments))
    except ServerError as error:
        if error.code != StatusCode.FAILED_PRECONDITION:
            raise
        raise InputError(f"{error} (--later keep, or --later replay)") from None


def _step(event: Report, arguments: Namespace) -> dict[str, Any]:
    def player(text: str) -> str:
        return find_entrant(event.players, text).id

    def entrant(text: str) -> str:
        return find_entrant(event.teams or event.players, text).id

    match arguments.action:
        case "check-in":
            if arguments.all == bool(arguments.who):
                raise InputError("name the players, or give --all")
            players = [*map(player, arguments.who)] or [one.id for one in event.players]
            return {"check_in": {"players": players, "present": not arguments.undo}}
        case "team":
            return {"join_team": {"player": player(arguments.who), "team": arguments.team}}
        case "replace":
            return {"link": {"player": player(arguments.who), "person_id": arguments.person}}
        case "withdraw" | "disqualify" | "reinstate":
            id_ = find_entrant([*event.players, *event.teams], arguments.who).id
            return {"set_status": {"id": id_, "status": _STATUSES[arguments.action]}}
        case "swap":
            return {"swap": {"first": entrant(arguments.who), "second": entrant(arguments.other)}}
        case "start":
            randomness = secrets.token_bytes(RANDOMNESS_BYTES)
            return {"start": {"randomness": randomness, "countdown_ms": arguments.countdown_ms}}
        case "forfeit":
            id_ = entrant(arguments.who)
            return {"forfeit": {"table": _table_in_play(event, id_), "entrant": id_}}
        case "correct":
            later = arguments.later and f"LATER_{arguments.later.upper()}"
            key, result = find_match(event, arguments.match), _result(event, arguments)
            return {"correct": {"match": key, "result": result, "later": later}}
        case "pause" | "resume":
            return {"pause": arguments.action == "pause"}
        case "add-time":
            return {"add_time_ms": arguments.added_ms}
        case "announce":
            return {"announce": arguments.text}
    return {arguments.action.replace("-", "_"): {}}


def _table_in_play(event: Report, entrant: str) -> str:
    for round_ in event.rounds:
        for table in round_.tables:
            if entrant in table.entrants and not table.done:
                return table.key
    raise InputError("they are at no table that is in play; `correct` changes a result")


def _result(event: Report, arguments: Namespace) -> Result | None:
    if arguments.again:
        return None
    if bool(event.teams) != bool(arguments.team):
        needed = "--team and --rank" if event.teams else "--places"
        raise InputError(f"a result in this tournament is given with {needed}")
    return Result(
        places=_numbers(arguments.places, "a place", low=1, high=1000),
        scores=_numbers(arguments.scores, "a score"),
        won=arguments.team and arguments.team == "won",
        rank=_numbers(arguments.rank, "an item of the rank"),
    )


def _numbers(text: str | None, what: str, low: int = -_LARGEST, high: int = _LARGEST) -> list[int]:
    return [parse_number(word, what, low, high) for word in text.split(",")] if text else []
