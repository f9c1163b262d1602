"""The commands under `matchlog tournament`, and their flags. Nothing heavy is imported here."""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from pathlib import Path
from typing import Any

from matchlog_services.cli.flags.roster import entry_flags, preview_flags, roster_flags
from matchlog_services.cli.flags.shared import Flags, server_flags, whole_number

_count = whole_number(1, 1_000_000)
_count_or_none = whole_number(0, 1_000_000)


def add_tournament_commands(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, summary: str, *flags: Flags) -> None:
        description = f"{summary[0].upper()}{summary[1:]}."
        child = actions.add_parser(name, help=summary, description=description, allow_abbrev=False)
        for add_flags in flags:
            add_flags(child)
        child.add_argument("--json", action="store_true", help="print JSON")

    def hosted(name: str, summary: str, *flags: Flags) -> None:
        action(name, summary, _tournament, *flags, server_flags)

    who = _flag("who", "a name, a member's id, or an id such as p7", metavar="WHO")
    reason = _flag("--reason", "it is logged, and shown to everyone", default="")
    needed_reason = _flag("--reason", "it is logged, and shown to everyone", required=True)
    game = _flag("--game", "such as volt", required=True, metavar="G")

    action("preview", "show how a roster would be read, with no server", preview_flags)
    action(
        "rehearse",
        "play a whole event with bots and no server",
        roster_flags,
        game,
        _format,
        _trial,
    )
    action(
        "create", "make a tournament, and print its links", game, _format, _hosting, server_flags
    )
    action("list", "list the server's tournaments", server_flags)
    hosted("configure", "change the settings that are given", _changes, _format, _hosting)
    hosted("links", "print its pages and its sign-up link")
    hosted("add", "enter a roster, single players or house bots", entry_flags)
    hosted("players", "list who has entered")
    hosted("cards", "print each entered player's own link")
    hosted("check-in", "say who is here", _check_in)
    hosted("rename", "give a player or a team another name", who, _new_name)
    hosted("remove", "take a player who has not played off the list", who)
    hosted("bye", "give a player a half-point bye in the next Swiss round", who, _no_bye)
    hosted("team", "move a player to a team", who, _flag("team", "new or not", metavar="TEAM"))
    hosted("draw-teams", "draw the players who have no team into new ones")
    hosted("pair", "propose the next round")
    hosted("swap", "let two change places in the proposal", who, _flag("other", metavar="OTHER"))
    hosted("start", "start the proposed round", _countdown)
    hosted("tables", "show the tables in play, with their clocks, absences and calls")
    hosted("show", "show the rounds and the standings", _public)
    hosted("pause", "stop every table and the round's clock", reason)
    hosted("resume", "go on after a pause", reason)
    hosted("add-time", "lengthen the round, or one table's time", _added_time, _table, reason)
    hosted("announce", "tell everyone something", _flag("text", metavar="TEXT"))
    hosted("retract", "clear announcements from every page and screen", _announcements)
    hosted("forfeit", "have one, several or all of a table forfeit it", _absentees, _table, reason)
    hosted("withdraw", "take a player or a team out", who, reason)
    hosted("disqualify", "take a player or a team out, and rank them last", who, needed_reason)
    hosted("reinstate", "let a player or a team return", who, reason)
    hosted(
        "replace",
        "give a player's place, at once, to a new card or to another person",
        who,
        _stand_in,
    )
    hosted("correct", "give a match its result, or change it", _correction, needed_reason)
    hosted("export", "save the results, or the whole signed record", _export_file, _public)


def _flag(name: str, words: str | None = None, **details: Any) -> Flags:
    return lambda parser: parser.add_argument(name, help=words, **details)


def _ms(unit_ms: int, most: int, least: int = 0) -> Callable[[str], int]:
    return lambda text: whole_number(least, most)(text) * unit_ms


_tournament = _flag("tournament", "its id", type=lambda id_: id_.strip().lower(), metavar="ID")
_export_file = _flag(
    "file", "ends in .csv, .xlsx, .json or, to audit, .matchlog", type=Path, metavar="FILE"
)
_public = _flag(
    "--public", "as the public sees it: behind the delay, with no member ids", action="store_true"
)
_stand_in = _flag("--person", "the id of someone known to the server", default="", metavar="ID")
_added_time = _flag("added_ms", "up to 60", type=_ms(60_000, 60, least=1), metavar="MINUTES")
_table = _flag("--table", "as in 2.5, or 5 in the latest round", metavar="ROUND.TABLE")
_absentees = _flag("who", "(default: all of the table)", nargs="*", metavar="WHO")
_new_name = _flag("new_name", metavar="NAME")
_no_bye = _flag("--undo", "they play after all", action="store_true")
_announcements = _flag(
    "numbers", "as `show` gives them (default: all)", type=_count, nargs="*", metavar="NUMBER"
)
_countdown = _flag(
    "--countdown",
    "(default: 10 where teams start together, else 0)",
    dest="countdown_ms",
    type=_ms(1000, 3600),
    metavar="SECONDS",
)


def _trial(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--seed",
        type=whole_number(0, 2**64 - 1),
        default=0,
        metavar="S",
        help="the same seed plays the same event (default: %(default)s)",
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="save the results, as .csv, .xlsx or .json"
    )


def _format(parser: ArgumentParser) -> None:
    """Each `dest` here and in `_hosting` is a field of TournamentSettings."""
    parser.add_argument(
        "--format",
        metavar="F",
        help="round-robin, swiss, single-elimination, double-elimination or duplicate"
        " (default: swiss, or duplicate for a co-operative game)",
    )
    for flag, metavar, words in (
        ("--rounds", "R", "Swiss rounds or duplicate deals (default: as the field needs)"),
        ("--table-size", "N", "seats at a table (default: 2), or the size of drawn teams"),
        ("--best-of", "N", "the most games that a table plays (default: 1)"),
        ("--groups", "N", "split a round robin into groups"),
        ("--cut-table-size", "N", "seats at a table of the cut (default: as before it)"),
        ("--cut-best-of", "N", "the most games at a table of the cut (default: as before it)"),
    ):
        parser.add_argument(flag, type=_count, metavar=metavar, help=words)
    parser.add_argument(
        "--top-cut", type=_count_or_none, metavar="N", help="how many go on to a knockout"
    )
    parser.add_argument(
        "--points",
        dest="points_by_place",
        type=float,
        nargs="+",
        metavar="P",
        help="what each place pays, best first",
    )
    parser.add_argument("--draw-points", type=float, metavar="P", help="what a draw pays")
    parser.add_argument("--bye-points", type=float, metavar="P", help="what a Swiss bye pays")
    parser.add_argument(
        "--tie-break",
        dest="tie_breaks",
        action="append",
        metavar="NAME",
        help="buchholz, buchholz-cut, sonneborn-berger, head-to-head, wins or score;"
        " may be repeated, in order",
    )
    for flag, words in (
        ("--cut-double", "the cut is a double elimination"),
        ("--rank-by-size", "compare only teams of the same size"),
    ):
        parser.add_argument(flag, action=BooleanOptionalAction, help=words)
    parser.add_argument(
        "--option",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one of the game's options; may be repeated",
    )


def _hosting(parser: ArgumentParser) -> None:
    parser.add_argument("--name", help="what the pages call it")
    for flag, dest, kind, metavar, words in (
        ("--round-limit", "round_limit_ms", _ms(60_000, 1440), "MINUTES", "then time is called"),
        ("--no-show-time", "no_show_ms", _ms(60_000, 1440), "MINUTES", "then absentees forfeit"),
        ("--delay", "broadcast_delay_ms", _ms(1000, 3600), "SECONDS", "keep the public behind"),
        ("--pace", "bot_pace_ms", _ms(1, 60_000), "MS", "a house bot's wait before each action"),
    ):
        parser.add_argument(flag, dest=dest, type=kind, metavar=metavar, help=words)
    for flag, words in (
        ("--check-in", "pair only those who have checked in"),
        ("--sign-up-closed", "the sign-up link lets nobody else in"),
        ("--staggered", "each team starts when it is ready, not on one countdown"),
        ("--show-boards", "the public sees a deal's boards once every team has begun"),
    ):
        parser.add_argument(flag, action=BooleanOptionalAction, help=words)
    parser.add_argument(
        "--arbiter", action="append", default=[], metavar="NAME", help="invite one; may be repeated"
    )


def _changes(parser: ArgumentParser) -> None:
    parser.add_argument("--game", metavar="G", help="also sets its options and format back")
    parser.add_argument(
        "--dismiss", action="append", default=[], metavar="NAME", help="an arbiter who is to go"
    )


def _check_in(parser: ArgumentParser) -> None:
    parser.add_argument("who", nargs="*", metavar="WHO", help="names, or ids such as p7")
    parser.add_argument("--all", action="store_true", help="everyone who has entered")
    parser.add_argument("--undo", action="store_true", help="they are not here after all")


def _correction(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", help="its id, or ROUND.TABLE as in 2.5")
    outcome = parser.add_mutually_exclusive_group(required=True)
    outcome.add_argument("--places", metavar="1,2", help="each seat's place")
    outcome.add_argument("--team", choices=("won", "lost"), help="in a duplicate event")
    outcome.add_argument("--again", action="store_true", help="have it played again")
    parser.add_argument("--scores", metavar="3,1", help="each seat's, or the team's")
    parser.add_argument("--rank", metavar="N,N", help="a team's, as its game defines it")
    parser.add_argument(
        "--later", choices=("keep", "replay"), help="what becomes of tables that rest on it"
    )
