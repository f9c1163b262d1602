"""`matchlog replay MATCH`: the story, or one position, as everyone or one seat saw it."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

import msgspec
from grpc import StatusCode

from matchlog.client import Client, ServerError
from matchlog.core.catalog import find_game
from matchlog.core.errors import InputError
from matchlog.core.facts import Result
from matchlog.log.audit import audit
from matchlog.log.history import History
from matchlog.log.match import check_seat
from matchlog.log.updates import events_for
from matchlog.v1.match_pb2 import MatchInfo
from matchlog_services.cli import local
from matchlog_services.cli.inputs import connect, load_export, match_id_of
from matchlog_services.cli.story import StoryEntry, print_story, show_position, story_entries
from matchlog_services.cli.terminal import draw, events_json, print_json, say, voided_json


async def run(arguments: Namespace) -> None:
    if arguments.open:
        await _open(arguments)
        return
    try:
        export = await load_export(arguments.match, arguments)
    except ServerError as error:
        if error.code != StatusCode.PERMISSION_DENIED or arguments.at is not None:
            raise
        await _replay_sealed(arguments)
    else:
        _replay_log(audit(export).history, arguments)


async def _open(arguments: Namespace) -> None:
    if arguments.json:
        raise InputError("--open shows a page, so it cannot go with --json")
    history = audit(await load_export(arguments.match, arguments)).history
    # Imported only now, as the web server is slow to load.
    from matchlog_services.cli.viewer import show_in_browser

    await show_in_browser(history, arguments.at, arguments.seat)


def _replay_log(history: History, arguments: Namespace) -> None:
    seat, match_id = arguments.seat, history.head.info.match_id
    check_seat(history.head, seat)
    if arguments.at is None:
        match, story = history.head, list(story_entries(history, seat))
    else:
        match = history.at(arguments.at)
        entry = match.last.entry
        story = [StoryEntry(entry.index, entry.match_time_ms, events_for(match, seat))]
    if arguments.json:
        report = _report(match_id, story, None, None) | {"entries": len(history), "state": None}
        if position := match.position:
            report |= _report(match_id, story, position.view(seat), position.result)
            report["state"] = position.state()
        print_json(report | {"voided": voided_json(history.head.info)})
        return
    which = f"{len(history)} entries" if arguments.at is None else f"entry {arguments.at}"
    say(f"{match_id}, {which}, as {_audience(seat)} saw it", "bold")
    print_story(story)
    if not story[-1].events:
        say(f"This entry was hidden from {_audience(seat)}.", "dim")
    show_position(match, seat, history.head.info)


async def _replay_sealed(arguments: Namespace) -> None:
    """Without the log, the story is made of what the audience has been sent so far."""
    match_id, seat = match_id_of(arguments.match) or "", arguments.seat
    async with connect(arguments) as client:
        info = await client.get_match(match_id)
        if seat is not None and not arguments.token:
            await _return_to_seat(client, info, seat)
        updates = [update async for update in client.updates(match_id, seat=seat)]
    story = [StoryEntry(None, update.match_time_ms, update.events) for update in updates]
    last = updates[-1]
    if arguments.json:
        print_json(_report(match_id, story, last.view, last.result) | {"voided": voided_json(info)})
        return
    say(f"{match_id} so far, as {_audience(seat)} saw it. It is sealed until it is over.", "bold")
    print_story(story)
    draw(find_game(info.game), last.view, last.names)


async def _return_to_seat(client: Client, info: MatchInfo, seat: int) -> None:
    holders = [one.person.person_id for one in info.seats[seat : seat + 1]]
    for person in local.people((await client.public_keys())[-1]):
        if person.person_id in holders:
            client.token = person.token
            client.token = (await client.join(info.match_id, seat=seat)).token


def _report(
    match_id: str, story: Sequence[StoryEntry], view: Any, result: Result | None
) -> dict[str, Any]:
    return {
        "match_id": match_id,
        "story": [
            {"index": one.index, "time_ms": one.time_ms, "events": events_json(one.events)}
            for one in story
        ],
        "view": msgspec.to_builtins(view),
        "result": result and result.sheet,
    }


def _audience(seat: int | None) -> str:
    return "the spectators" if seat is None else f"seat {seat}"
