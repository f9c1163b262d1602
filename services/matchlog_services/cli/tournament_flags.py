"""The commands under `matchlog tournament`, and their flags. Nothing heavy is imported here."""

from argparse import ArgumentParser
from pathlib import Path

from matchlog_services.cli.parser import whole_number

_count = whole_number(1, 1_000_000)


def add_tournament_commands(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, summary: str) -> ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        child = actions.add_parser(name, help=summary, description=description, allow_abbrev=False)
        child.add_argument("--json", action="store_true", help="print JSON")
        return child

    preview = action("preview", "show how a roster would be read, with no server")
    _roster(preview)
    preview.add_argument("--teams", action="store_true", help="read it for a duplicate event")

    rehearse = action("rehearse", "play a whole event with bots and no server")
    _roster(rehearse)
    _settings(rehearse)
    rehearse.add_argument(
        "--seed",
        type=whole_number(0, 2**64 - 1),
        default=0,
        metavar="S",
        help="the same seed plays the same event (default: %(default)s)",
    )
    rehearse.add_argument(
        "--out", type=Path, metavar="FILE", help="save the results as .csv, .xlsx or .json"
    )


def _roster(parser: ArgumentParser) -> None:
    parser.add_argument(
        "roster", type=Path, metavar="ROSTER", help="CSV, TSV, xlsx, or one name a line"
    )


def _settings(parser: ArgumentParser) -> None:
    parser.add_argument("--game", required=True, metavar="G", help="such as volt")
    parser.add_argument(
        "--format",
        default="",
        metavar="F",
        help="round-robin, swiss, single-elimination, double-elimination or duplicate"
        " (default: swiss, or duplicate for a co-operative game)",
    )
    for flag, metavar, words in (
        ("--rounds", "R", "Swiss rounds or duplicate deals (default: as the field needs)"),
        ("--table-size", "N", "seats at a table (default: 2), or the size of drawn teams"),
        ("--best-of", "N", "the most games that a table plays (default: 1)"),
        ("--groups", "N", "split a round robin into groups"),
        ("--top-cut", "N", "how many go on to a knockout"),
    ):
        parser.add_argument(flag, type=_count, metavar=metavar, help=words)
    parser.add_argument(
        "--points", type=float, nargs="+", metavar="P", help="what each place pays, best first"
    )
    parser.add_argument("--draw-points", type=float, metavar="P", help="what a draw pays")
    parser.add_argument(
        "--tie-break",
        action="append",
        metavar="NAME",
        help="buchholz, buchholz-cut, sonneborn-berger, head-to-head, wins or score;"
        " may be repeated, in order",
    )
    parser.add_argument(
        "--rank-by-size", action="store_true", help="compare only teams of the same size"
    )
    parser.add_argument(
        "--option",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one of the game's options; may be repeated",
    )
