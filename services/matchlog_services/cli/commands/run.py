"""`matchlog run SCRIPT…`: plays matches that are written as text."""

from argparse import Namespace
from pathlib import Path

from matchlog.core.errors import InputError
from matchlog.log.updates import describe
from matchlog.script import Run, read_script, run_script
from matchlog.v1.match_pb2 import Event
from matchlog_services.cli.dispatch import BAD_INPUT, print_error
from matchlog_services.cli.terminal import draw, print_events, print_json, print_result, say


def run(arguments: Namespace) -> int:
    status = 0
    for path in arguments.scripts:
        try:
            played = run_script(read_script(path))
        except InputError as error:
            status = BAD_INPUT
            print_error(str(error))
            if arguments.json:
                print_json({"error": str(error)})
            continue
        if arguments.json:
            print_json(played.report())
        else:
            _print_report(path, played)
    return status


def _print_report(path: Path, played: Run) -> None:
    table = played.script.table
    names = [""] * table.players
    say(f"{path}: {table.game.title}", "bold")
    for moment in played.moments:
        events = [describe(table.game, effect, names) for effect in moment.effects]
        if moment.line and moment.reason:
            words = f"seat {moment.line.seat} is refused '{moment.line.action}': {moment.reason}"
            events = [Event(code="match/refused", words=words)]
        print_events(events, moment.time_ms)
    draw(table.game, played.position.view(None), names)
    if result := played.position.result:
        print_result(result, names)
