"""The flags of the tournament commands that read a roster. Nothing heavy is imported here."""

from argparse import ArgumentParser
from pathlib import Path

from matchlog_services.cli.flags.shared import whole_number


def roster_flags(parser: ArgumentParser, optional: bool = False) -> None:
    parser.add_argument(
        "roster",
        nargs="?" if optional else None,
        type=Path,
        metavar="ROSTER",
        help="CSV, TSV, xlsx, or one name a line",
    )


def preview_flags(parser: ArgumentParser) -> None:
    roster_flags(parser)
    parser.add_argument("--teams", action="store_true", help="read it for a duplicate event")


def entry_flags(parser: ArgumentParser) -> None:
    roster_flags(parser, optional=True)
    parser.add_argument(
        "--player", action="append", default=[], metavar="NAME", help="may be repeated"
    )
    parser.add_argument(
        "--bots", type=whole_number(1, 1024), default=0, metavar="N", help="so many house bots"
    )
    parser.add_argument("--level", default="default", help="of those bots")
    parser.add_argument("--team", default="", help="of those players and bots")
    parser.add_argument(
        "--repeats", choices=("skip", "enter"), help="what to do with a name that is there already"
    )
