"""`matchlog demo`: the whole idea in one run, on a platform that is thrown away afterwards."""

import asyncio
import secrets
import shlex
import tempfile
from argparse import Namespace
from pathlib import Path
from typing import Any

from matchlog.client import Client
from matchlog.core.bots import DEFAULT_LEVEL, make_bot
from matchlog.core.catalog import find_game, open_table
from matchlog.core.game import Table
from matchlog.log.audit import Audited, audit
from matchlog.log.export import Export
from matchlog.log.record import BrokenLog, Record
from matchlog_services.cli.audit_report import AuditOptions, check
from matchlog_services.cli.commands.audit import print_verdict
from matchlog_services.cli.files import check_writable, save
from matchlog_services.cli.inputs import read_options
from matchlog_services.cli.story import print_story, show_position, story_entries
from matchlog_services.cli.terminal import say, section, suggest
from matchlog_services.operations.launcher.data_folder import DataFolder
from matchlog_services.operations.launcher.platform import running_platform

_NAMES = ("Amber", "Cobalt", "Jade", "Onyx", "Pearl", "Slate", "Coral", "Flint", "Ivory")
_PLAYERS = 3
_STORY_LINES, _FORK_LINES = 120, 30


async def run(arguments: Namespace) -> None:
    game = find_game(arguments.game)
    options = read_options(game, arguments.option)
    livelier = _PLAYERS if _PLAYERS in game.players else None
    table = open_table(game, arguments.players or livelier, options)
    check_writable(arguments.out)
    with tempfile.TemporaryDirectory(prefix="matchlog-demo-") as folder:
        async with running_platform(DataFolder(Path(folder)), [game.name], say) as platform:
            say(f"Started {len(platform.children)} processes: {', '.join(platform.children)}.")
            async with Client(platform.address, token=platform.organizer_token) as client:
                info = await client.create_match(game.name, players=table.players, options=options)
                say(f"Bots are playing {info.match_id} through the gRPC API at {platform.address}.")
                seats = range(table.players)
                await asyncio.gather(*(_play(platform.address, info.match_id, at) for at in seats))
                export = await client.export(info.match_id)
                if arguments.out:
                    save(arguments.out, export)
                audited = audit(export)
                _replay(audited, table)
                _audit(audited, platform.signer.public_key)
                middle = await _fork(client, audited)
    _what_next(arguments.out, table, middle)


async def _play(address: str, match_id: str, number: int) -> None:
    async with Client(address, name=_NAMES[number % len(_NAMES)]) as client:
        seat = await client.join(match_id, seat=number)
        await seat.play(make_bot(seat.table.game, DEFAULT_LEVEL, secrets.randbits(63)))


def _replay(audited: Audited, table: Table[Any]) -> None:
    section(f"1. The match of {table.game.title}, replayed from its log")
    say("entry    time", "dim")
    print_story(list(story_entries(audited.history, None)), _STORY_LINES)
    show_position(audited.history.head, None)


def _audit(audited: Audited, server_key: bytes) -> None:
    section("2. The audit, which needs no server")
    _print_audit(audited, server_key)
    entries = list(audited.export.entries)
    index = _middle_action(audited)
    forged = Record.decode(entries[index], index).entry
    del forged.effects[-1]
    entries[index] = forged.SerializeToString()
    try:
        audit(Export(entries, audited.export.trailer).to_bytes())
    except BrokenLog as error:
        say(f"A copy with one effect taken out fails: {error}.")
    else:
        raise AssertionError("a forged log passed its audit")


async def _fork(client: Client, audited: Audited) -> int:
    parent, at = audited.history.head.info, _middle_action(audited) - 1
    section(f"3. A fork: the house bots play on from entry {at}")
    bots = dict.fromkeys(range(len(parent.seats)), DEFAULT_LEVEL)
    fork = await client.fork(parent.match_id, at, bots=bots, bot_pace_ms=0)
    async for _ in client.watch(fork.match_id, after=None):
        pass
    forked = audit(await client.export(fork.match_id))
    print_story(list(story_entries(forked.history, None, at + 1)), _FORK_LINES)
    show_position(forked.history.head, None)
    _print_audit(forked, audited.public_key)
    return at


def _print_audit(audited: Audited, server_key: bytes) -> None:
    report = check(audited.export.to_bytes(), AuditOptions([server_key]))
    print_verdict({"match": audited.history.head.info.match_id} | report)


def _middle_action(audited: Audited) -> int:
    entries = (record.entry for record in audited.history.records)
    actions = [entry.index for entry in entries if entry.HasField("action") and entry.effects]
    return actions[len(actions) // 2]


def _what_next(out: Path | None, table: Table[Any], middle: int) -> None:
    section("What to try next")
    steps = [("matchlog demo --out demo.matchlog", "keep the export, to replay or fork it")]
    if out:
        say(f"The match is kept in {out}.")
        file = shlex.quote(str(out))
        steps = [
            (f"matchlog replay {file} --at {middle} --seat 0", "what seat 0 could see"),
            (f"matchlog explain {file} --at {middle + 1}", "one entry, rule by rule"),
            (f"matchlog audit {file}", "change any byte, and it fails"),
            (f"matchlog export {file} --script", "the match as text to edit"),
        ]
    suggest(
        *steps,
        ("matchlog up", "leave the platform running"),
        (f"matchlog play {table.game.name}", "then play, in another terminal"),
    )
