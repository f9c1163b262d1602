"""Turns a command into the steps that it takes in a hosted tournament."""

import secrets
from argparse import Namespace
from typing import Any

from grpc import StatusCode

from matchlog.client import Client, ServerError
from matchlog.core.errors import InputError
from matchlog.core.text import parse_number, quote
from matchlog.log.deal import RANDOMNESS_BYTES
from matchlog.tournament.reports.schema import Entrant, Report, TableReport
from matchlog.tournament.state import ACTIVE, DISQUALIFIED, WITHDRAWN
from matchlog.v1.log_pb2 import Result
from matchlog.v1.tournament_pb2 import TournamentView
from matchlog_services.cli.tournaments.reading import find_entrant, find_match, find_table

_STATUSES = {"withdraw": WITHDRAWN, "disqualify": DISQUALIFIED, "reinstate": ACTIVE}
_LARGEST = 10**12


async def take_steps(client: Client, event: Report, arguments: Namespace) -> TournamentView:
    reason = getattr(arguments, "reason", "")
    forfeiting = arguments.action == "forfeit"
    try:
        for step in _forfeits(event, arguments) if forfeiting else [_step(event, arguments)]:
            view = await client.tournaments.direct(event.id, reason, **step)
    except ServerError as error:
        if error.code != StatusCode.FAILED_PRECONDITION:
            raise
        raise InputError(f"{error} (--later keep, or --later replay)") from None
    return view


def _step(event: Report, arguments: Namespace) -> dict[str, Any]:
    def player(text: str) -> str:
        return find_entrant(event.players, text).id

    def entrant(text: str) -> str:
        return find_entrant(event.teams or event.players, text).id

    def anyone(text: str) -> str:
        return find_entrant([*event.players, *event.teams], text).id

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
            status = _STATUSES[arguments.action]
            return {"set_status": {"id": anyone(arguments.who), "status": status}}
        case "rename":
            return {"rename": {"id": anyone(arguments.who), "name": arguments.new_name}}
        case "remove":
            return {"remove": {"player": player(arguments.who)}}
        case "bye":
            return {"excuse": {"player": player(arguments.who), "excused": not arguments.undo}}
        case "swap":
            return {"swap": {"first": entrant(arguments.who), "second": entrant(arguments.other)}}
        case "start":
            randomness = secrets.token_bytes(RANDOMNESS_BYTES)
            return {"start": {"randomness": randomness, "countdown_ms": arguments.countdown_ms}}
        case "correct":
            later = arguments.later and f"LATER_{arguments.later.upper()}"
            key, result = find_match(event, arguments.match), _result(event, arguments)
            return {"correct": {"match": key, "result": result, "later": later}}
        case "pause" | "resume":
            return {"pause": arguments.action == "pause"}
        case "add-time" if arguments.table is not None:
            key = find_table(event, arguments.table).key
            return {"add_table_time": {"table": key, "added_ms": arguments.added_ms}}
        case "add-time":
            return {"add_time_ms": arguments.added_ms}
        case "announce":
            return {"announce": arguments.text}
        case "retract":
            shown = {notice.index for notice in event.notices if notice.kind == "announced"}
            if unknown := set(arguments.numbers) - shown:
                raise InputError(f"there is no announcement {min(unknown)}: `show` lists them")
            return {"retract": {"announcements": arguments.numbers}}
    return {arguments.action.replace("-", "_"): {}}


def _forfeits(event: Report, arguments: Namespace) -> list[dict[str, Any]]:
    """A step for each table, so that those who forfeit one table do so together."""
    given = None if arguments.table is None else find_table(event, arguments.table)
    by_table: dict[str, list[str]] = {}
    for text in arguments.who:
        entrant = find_entrant(event.teams or event.players, text)
        by_table.setdefault((given or _table_to_forfeit(event, entrant)).key, []).append(entrant.id)
    if not by_table:
        if given is None:
            raise InputError("name those who forfeit, or give --table for all of a table")
        by_table[given.key] = given.entrants
    return [
        {"forfeit": {"table": key, "entrant": first, "others": others}}
        for key, (first, *others) in by_table.items()
    ]


def _table_to_forfeit(event: Report, entrant: Entrant) -> TableReport:
    """Where they are due to play, or else the table of the latest round that a forfeit ended."""
    open_tables = [table for round_ in event.rounds for table in round_.tables if not table.done]
    latest = event.rounds[-1].tables if event.rounds else []
    for table in (*open_tables, *(table for table in latest if table.absent)):
        if entrant.id in table.entrants:
            return table
    raise InputError(
        f"{quote(entrant.label)} is at no table that is in play; `correct` changes a result"
    )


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
