"""Every command and flag. This module imports nothing heavy."""

import argparse
import os
from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from matchlog_services.cli.arbiter_flags import add_arbiter_flags
from matchlog_services.cli.simulate_flags import simulate_flags

DEFAULT_PORT = 7447
SERVICES = ("gateway", "matchmaking", "rules", "timers", "replay", "bots")

_MATCH = "a match's id on the server, or an exported file"
_EPILOG = """\
Start with `matchlog demo`. To play, leave `matchlog up` running and type `matchlog play volt`.
Exit status: 0 done, 1 a check failed, 2 bad input."""


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (text.isascii() and text.isdigit() and len(text) < 25 and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a number from {low} to {high}")
        return int(text)

    return read


_count = whole_number(1, 1_000_000_000)
_index = whole_number(0, 1_000_000_000)
_port = whole_number(0, 65535)


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="matchlog",
        description="Board-game matches that nobody has to take on trust.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, *flag_groups: Callable[[ArgumentParser], None]) -> None:
        description = f"{summary[0].upper()}{summary[1:]}."
        # No abbreviations, or each new flag could break somebody's script.
        child = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        for add_flags in flag_groups:
            add_flags(child)

    command("demo", "watch bots play a match, which is then audited and forked", _demo, _table)
    command("up", "run the whole platform on this machine", _up)
    command("new", "create a match", _new, _table, _bots, _server, _json)
    command("play", "take a seat and play in the terminal", _play, _table, _server)
    command("watch", "follow a match as it is played", _watch, _server, _json)
    command("list", "search the server's matches", _list, _server, _json)
    command("replay", "tell a match's story, or show one position", _replay, _server, _json)
    command(
        "audit", "check that matches were played by the rules", _audit, _evidence, _server, _json
    )
    command("explain", "show all that bears on one entry", _explain, _server, _json)
    command("diff", "show where two matches part, and how they differ", _diff, _server, _json)
    command("report", "write an audit up as one HTML file", _report, _evidence, _server)
    command("key", "show the server's public keys, or rotate them", _key, _server, _json)
    command("fork", "play on from the middle of a match", _fork, _bots, _server, _json)
    command("export", "save a match as a signed file, or as a script", _export, _server)
    command("import", "audit an exported match and store it on the server", _import, _server, _json)
    command("run", "play matches that are written as text, with no server", _run, _json)
    command("simulate", "let bots play many matches, and report", simulate_flags, _options, _json)
    command("tournament", "run or rehearse an event", _tournament)
    command(
        "arbiter", "rule on a match", lambda own: add_arbiter_flags(own, _index, [_server, _json])
    )
    command("serve", "run one service", _serve, _server)
    return parser


def _server(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--server",
        metavar="HOST:PORT",
        default=os.environ.get("MATCHLOG_SERVER"),
        help="the gateway (default: $MATCHLOG_SERVER, else the one that `up` runs here)",
    )
    parser.add_argument(
        "--token",
        default=os.environ.get("MATCHLOG_TOKEN"),
        help="who you are, such as an arbiter (default: $MATCHLOG_TOKEN)",
    )


def _json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON, one object a line")


def _table(parser: ArgumentParser) -> None:
    parser.add_argument("--players", type=_count, metavar="N", help="how many seats")
    _options(parser)


def _options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--option",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one of the game's options, such as max_rounds=20 or board=arena.txt; may be repeated",
    )


def _bots(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--bot",
        action="append",
        default=[],
        metavar="SEAT[=LEVEL]",
        help="give a seat, or `all`, to a house bot; may be repeated",
    )
    parser.add_argument(
        "--pace", type=_index, metavar="MS", help="how long the bots wait before each action"
    )


def _demo(parser: ArgumentParser) -> None:
    parser.add_argument("--game", default="volt", help="which game (default: %(default)s)")
    parser.add_argument("--out", type=Path, metavar="FILE", help="keep the match's export here")


def _data(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="where matches are kept (default: your data folder)",
    )


def _up(parser: ArgumentParser) -> None:
    _data(parser)
    parser.add_argument(
        "--port", type=_port, default=DEFAULT_PORT, help="0 for any free one (default: %(default)s)"
    )
    parser.add_argument("--lan", action="store_true", help="let other devices connect")
    parser.add_argument(
        "--public-url",
        metavar="URL",
        help="what links start with, such as https://games.example.org",
    )


def _new(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME")
    parser.add_argument(
        "--delay",
        type=whole_number(0, 3600),
        default=0,
        metavar="SECONDS",
        help="keep spectators this far behind",
    )
    parser.add_argument(
        "--arbiter",
        action="append",
        default=[],
        metavar="NAME",
        help="invite an arbiter, who may open the log while it is sealed; prints their token",
    )


def _play(parser: ArgumentParser) -> None:
    parser.add_argument(
        "match", metavar="MATCH", help="a match's id, or a game's name for a new match with bots"
    )
    parser.add_argument("--seat", type=_index, help="(default: your own, else the first free)")
    parser.add_argument("--name", help="the same name returns to its seat (default: your login)")
    parser.add_argument(
        "--bot", metavar="BOT", help="let a bot play for you: a level, or your own as module:name"
    )


def _watch(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", help=_MATCH)


def _list(parser: ArgumentParser) -> None:
    parser.add_argument("--game", default="")
    parser.add_argument("--player", default="", metavar="NAME", help="part of a player's name")
    parser.add_argument("--stage", choices=("waiting", "playing", "over"), type=str.lower)
    parser.add_argument("--limit", type=_count, default=20, help="(default: %(default)s)")


def _replay(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", help=_MATCH)
    parser.add_argument("--at", type=_index, metavar="N", help="show the position after entry N")
    parser.add_argument("--seat", type=_index, help="as this seat saw it, not as spectators did")
    parser.add_argument("--open", action="store_true", help="show it in the browser, until Ctrl-C")


def _audit(parser: ArgumentParser) -> None:
    parser.add_argument("matches", nargs="*", metavar="MATCH", help=_MATCH)
    parser.add_argument("--all", action="store_true", help="every released match on the server")
    parser.add_argument(
        "--rules",
        type=_count,
        metavar="VERSION",
        help="also say what this rules version would change",
    )
    parser.add_argument(
        "--seed-hash",
        default="",
        metavar="HEX",
        help="fail unless the seed has this hash, as a tournament published it before play",
    )


def _evidence(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--key",
        action="append",
        default=[os.environ.get("MATCHLOG_KEY", "")],
        help="fail unless one of these public keys, or of $MATCHLOG_KEY, signed the log",
    )
    parser.add_argument(
        "--receipts",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a player's saved receipts, which the log must bear out; may be repeated",
    )


def _report(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", help=_MATCH)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the HTML file")
    parser.add_argument(
        "--at", type=_index, action="append", default=[], metavar="N", help="a disputed entry"
    )


def _key(parser: ArgumentParser) -> None:
    parser.add_argument("--rotate", action="store_true", help="make a new one; stop `up` first")
    _data(parser)


def _explain(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", help=_MATCH)
    parser.add_argument("--at", type=_index, required=True, metavar="N", help="the entry")
    parser.add_argument("--seat", type=_index, help="show only what this seat could see")


def _diff(parser: ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help=_MATCH)
    parser.add_argument("second", metavar="B", help="another")


def _fork(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", help=f"{_MATCH}, which is imported first")
    parser.add_argument(
        "--at", type=_index, required=True, metavar="N", help="the last entry to keep"
    )
    parser.add_argument(
        "--replace",
        default="",
        metavar="ACTION",
        help="put this in place of entry N's action, and play the later ones while they are legal",
    )
    parser.add_argument(
        "--deal-afresh", action="store_true", help="reshuffle all that was still hidden"
    )


def _export(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", help=_MATCH)
    parser.add_argument("--script", action="store_true", help="write it for `matchlog run`")
    parser.add_argument("--out", type=Path, metavar="FILE", help="(default: standard output)")


def _import(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")


def _run(parser: ArgumentParser) -> None:
    parser.add_argument("scripts", nargs="+", type=Path, metavar="SCRIPT")


def _tournament(parser: ArgumentParser) -> None:
    # Imported here because it builds on this module.
    from matchlog_services.cli.tournament_flags import add_tournament_commands

    add_tournament_commands(parser, _server)


def _serve(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=SERVICES, metavar="NAME", help=", ".join(SERVICES))
    parser.add_argument("--host", default="127.0.0.1", help="(default: %(default)s)")
    parser.add_argument(
        "--port", type=_port, help=f"(default: {DEFAULT_PORT} for the gateway, else any free one)"
    )
    parser.add_argument(
        "--nats",
        metavar="URL",
        default=os.environ.get("MATCHLOG_NATS_URL", "nats://127.0.0.1:4222"),
        help="(default: $MATCHLOG_NATS_URL, else NATS's usual port on this machine)",
    )
    parser.add_argument(
        "--public-url", default="", metavar="URL", help="for the gateway: what links start with"
    )
    parser.add_argument("--game", help="for rules: the game that it judges")
    parser.add_argument(
        "--key", type=Path, metavar="FILE", help="for rules and matchmaking: the signing key"
    )
    parser.add_argument(
        "--index", type=Path, metavar="FILE", help="for replay: its index (default: in memory)"
    )
    parser.add_argument("--log-level", choices=("debug", "info", "warning"), default="info")
