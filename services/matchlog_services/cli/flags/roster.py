"""The flags of the tournament commands that read a roster. Nothing heavy is imported here."""

from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path

from matchlog_services.cli.flags.shared import whole_number

_LAST_ROW = 10_000_000
_row_or_none = whole_number(0, _LAST_ROW)


def roster_flags(parser: ArgumentParser, optional: bool = False) -> None:
    parser.add_argument(
        "roster",
        nargs="?" if optional else None,
        type=Path,
        metavar="ROSTER",
        help="a spreadsheet, a table such as CSV, or a list of names",
    )
    _layout_flags(parser)


def _layout_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading the roster",
        "What is not given is chosen by the file's contents. A COLUMN is a header, a letter or a"
        " number, or '' for none.",
    )
    group.add_argument("--sheet", default="", help="its name, or its number from 1")
    group.add_argument("--header-row", type=_row_or_none, metavar="N", help="0 if there is none")
    for field, words in (
        ("name", "of the names, or of the given names"),
        ("family-name", "of the family names, if they stand apart"),
        ("id", "of your own ids, such as members' numbers"),
        ("team", "of the teams, in a duplicate event"),
        ("rating", "of the ratings: the highest is seeded first"),
        ("seed", "of the seeds: 1 is seeded first"),
    ):
        group.add_argument(f"--{field}-column", metavar="COLUMN", help=words)
    group.add_argument(
        "--side-by-side",
        action=BooleanOptionalAction,
        help="also read the columns that repeat the names' header (default: yes)",
    )
    group.add_argument(
        "--all-sections", action="store_true", help="also read a waiting list, and the like"
    )
    group.add_argument(
        "--skip-rows", type=_rows, action="extend", metavar="N,N", help="leave these rows out"
    )


def _rows(text: str) -> list[int]:
    return [whole_number(1, _LAST_ROW)(word.strip()) for word in text.split(",")]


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
        "--repeats",
        choices=("skip", "enter"),
        help="skip those who have entered already, or enter them as namesakes",
    )
