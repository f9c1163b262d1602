"""`matchlog play MATCH`: takes a seat, for a person or for a bot."""

import math
import secrets
import shlex
from argparse import Namespace
from typing import Any

from matchlog.client import Client, Seat
from matchlog.core.bots import DEFAULT_LEVEL, make_bot
from matchlog.core.catalog import find_game, game_names, open_table
from matchlog.core.errors import InputError, check_seat_number
from matchlog.core.text import unknown
from matchlog.log.identifiers import clean_name, game_of, is_match_id
from matchlog_services.cli import local
from matchlog_services.cli.inputs import connect, login_name, read_options, server_flag
from matchlog_services.cli.table_screen import TableScreen
from matchlog_services.cli.terminal import print_ending, say, suggest


async def run(arguments: Namespace) -> None:
    match = arguments.match.strip().lower()
    if match not in game_names() and not is_match_id(match):
        raise InputError(f"{unknown('game', arguments.match, game_names())} (or give a match's id)")
    if is_match_id(match) and (arguments.players or arguments.option):
        raise InputError("--players and --option are for a new match: give a game's name")
    game = find_game(game_of(match) if is_match_id(match) else match)
    bot = arguments.bot and make_bot(game, arguments.bot, secrets.randbits(63))
    name = clean_name(arguments.name or login_name())

    async with connect(arguments, patience_seconds=math.inf) as client:
        match_id = match if is_match_id(match) else await _open_with_bots(client, arguments)
        if not arguments.token:
            await _sign_in(client, name)
        seat: Seat[Any, Any] = await client.join(match_id, seat=arguments.seat)
        say(f"You have seat {seat.number} in {match_id}.", "bold")
        try:
            if result := await (seat.play(bot) if bot else TableScreen(seat).run()):
                print_ending(result, await client.get_match(match_id))
        finally:
            receipts = shlex.quote(str(local.keep_receipts(seat)))
    match = match_id + server_flag(arguments)
    if result:
        suggest((f"matchlog replay {match}", "the story"))
        suggest((f"matchlog audit {match} --receipts {receipts}", "check it"))
    else:
        again = f"matchlog play {match} --seat {seat.number} --name {shlex.quote(name)}"
        suggest((again, "return to your seat"))


async def _open_with_bots(client: Client, arguments: Namespace) -> str:
    game = find_game(arguments.match)
    options = read_options(game, arguments.option)
    players, own = open_table(game, arguments.players, options).players, arguments.seat or 0
    check_seat_number(own, players)
    bots = {seat: DEFAULT_LEVEL for seat in range(players) if seat != own}
    info = await client.create_match(game.name, players=players, options=options, bots=bots)
    return info.match_id


async def _sign_in(client: Client, name: str) -> None:
    """Plays as the same person as last time under that name, so that their seats are theirs."""
    server_key = (await client.public_keys())[-1]
    known = next((person for person in local.people(server_key) if person.name == name), None)
    if known:
        client.token = known.token
    else:
        local.remember(server_key, await client.sign_up(name))
