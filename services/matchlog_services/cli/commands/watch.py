"""`matchlog watch MATCH`: the story so far, and then each update as it comes."""

import math
from argparse import Namespace
from typing import Any

import msgspec

from matchlog.client import Update
from matchlog.core.catalog import find_game
from matchlog.core.errors import InputError
from matchlog.log.identifiers import game_of
from matchlog_services.cli.inputs import connect, match_id_of
from matchlog_services.cli.terminal import draw, events_json, print_ending, print_events, print_json

_DRAW_EVERY_MS = 10_000


async def run(arguments: Namespace) -> None:
    if not (match_id := match_id_of(arguments.match)):
        raise InputError(f"a file does not change: `matchlog replay {arguments.match}` tells it")
    game = find_game(game_of(match_id))
    async with connect(arguments, patience_seconds=math.inf) as client:
        live_from, drawn_ms = (await anext(client.watch(match_id, after=None))).number, 0
        async for update in client.watch(match_id):
            if arguments.json:
                print_json(_json(update))
                continue
            print_events(update.events, update.match_time_ms)
            new_part = any(event.heading for event in update.events)
            due = new_part or update.match_time_ms - drawn_ms >= _DRAW_EVERY_MS
            if update.number == live_from or (update.number > live_from and (due or update.result)):
                draw(game, update.view, update.names)
                drawn_ms = update.match_time_ms
        if update.result and not arguments.json:
            print_ending(update.result, await client.get_match(match_id))


def _json(update: Update[Any, Any]) -> dict[str, Any]:
    return {
        "number": update.number,
        "time_ms": update.match_time_ms,
        "events": events_json(update.events),
        "view": msgspec.to_builtins(update.view),
        "deadline_ms": update.deadline_ms,
        "result": update.result and update.result.sheet,
    }
