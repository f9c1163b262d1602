"""The story of a match of Volt, and the reasons for its refusals."""

from matchlog.core import Phrase, Phrasebook
from matchlog.games.volt.notation import DICE_BY_CODE, DIRECTIONS, PANEL_NAMES

_HEADINGS = {
    "N": "north",
    "NE": "north-east",
    "E": "east",
    "SE": "south-east",
    "S": "south",
    "SW": "south-west",
    "W": "west",
    "NW": "north-west",
}
_DICE = tuple(str(DICE_BY_CODE.get(code, "-")) for code in range(max(DICE_BY_CODE) + 1))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _moved(seat: str, direction: str, steps: int, x: int, y: int) -> str:
    return f"{seat} drives {count(steps, 'space')} {_HEADINGS[direction]} to {x},{y}"


def _blocked(seat: str, direction: str) -> str:
    return f"the {_HEADINGS[direction]} wall stops {seat}"


def _hit(seat: str, direction: str, target_seat: str, x: int, y: int, damage: int) -> str:
    return f"{seat} fires {_HEADINGS[direction]} and hits {target_seat} at {x},{y}: {damage} damage"


def _missed(seat: str, direction: str, x: int, y: int) -> str:
    return f"{seat} fires {_HEADINGS[direction]} and hits the wall behind {x},{y}"


def _scored(seat: str, victim_seat: str, points: int) -> str:
    return f"{seat} scores for destroying {victim_seat}, and has {count(points, 'point')}"


def _token_taken(seat: str, token: int, points: int) -> str:
    return f"{seat} takes a token from victory space {token}, and has {count(points, 'point')}"


def _won(seat: str, points: int) -> str:
    return f"{seat} wins with {count(points, 'point')}"


_EFFECTS = {
    "round-started": Phrase(("round",), "Round {round}", "Prepare", heading=True),
    "token-laid": Phrase(
        ("token", "x", "y"), "a token lands on victory space {token}, at {x},{y}", "Prepare"
    ),
    "repaired": Phrase(("seat",), "{seat}'s robot is repaired", "Prepare"),
    "placement-timed-out": Phrase(("seat",), "{seat} runs out of time to place", "Clocks"),
    "placed": Phrase(("seat", "x", "y"), "{seat} enters the arena at {x},{y}", "Prepare"),
    "programming-opened": Phrase((), "the screens go up, and programming begins", "Program"),
    "drafted": Phrase(("seat",), "{seat} saves a draft", "Program", private=True),
    "warned": Phrase(
        ("seat", "panel", "fault"),
        "warning: the error check empties {seat}'s panel {panel}, which has {fault}",
        "Error check",
        private=True,
    ),
    "program-timed-out": Phrase(("seat",), "{seat} runs out of time to program", "Clocks"),
    "locked": Phrase(
        ("seat", "number"), "{seat} locks a program and takes starting number {number}", "Program"
    ),
    "panel-emptied": Phrase(
        ("seat", "panel", "fault"),
        "{seat}'s panel {panel} has {fault}, and is emptied",
        "Error check",
    ),
    "revealed": Phrase(
        ("seat", "first_die", "second_die", "third_die"),
        "{seat} reveals {first_die}, {second_die}, {third_die}",
        "Run",
    ),
    "panel-started": Phrase(("panel",), "panel {panel} runs", "Run"),
    "moved": Phrase(("seat", "direction", "steps", "x", "y"), _moved, "Move"),
    "pushed": Phrase(
        ("seat", "pushed_seat", "x", "y"), "{seat} pushes {pushed_seat} to {x},{y}", "Move"
    ),
    "blocked": Phrase(("seat", "direction"), _blocked, "Move"),
    "fell": Phrase(("seat", "x", "y"), "{seat} falls into the pit at {x},{y}", "Move"),
    "hit": Phrase(("seat", "direction", "target_seat", "x", "y", "damage"), _hit, "Fire"),
    "missed": Phrase(("seat", "direction", "x", "y"), _missed, "Fire"),
    "shot-down": Phrase(("seat", "x", "y"), "{seat}'s robot blows up at {x},{y}", "Fire"),
    "scored": Phrase(("seat", "victim_seat", "points"), _scored, "Points for destroying"),
    "token-taken": Phrase(("seat", "token", "points"), _token_taken, "Clean up"),
    "resigned": Phrase(("seat",), "{seat} resigns, and the robot leaves for good", "Resigning"),
    "won": Phrase(("seat", "points"), _won, "The end"),
    "outlasted": Phrase(("seat",), "{seat} is the last one left, and wins", "Resigning"),
    "rounds-ran-out": Phrase(
        ("round",), "round {round} was the last, so points decide the places", "The end"
    ),
    "time-called": Phrase((), "time is called, so points decide the places", "The end"),
}

_REFUSALS = {
    "match-over": Phrase((), "the match is over", "The end"),
    "has-resigned": Phrase(("seat",), "{seat} has resigned", "Resigning"),
    "not-placing": Phrase((), "no robot is to be placed now; it is time to program", "Prepare"),
    "not-your-turn": Phrase(("placing_seat",), "it is {placing_seat}'s turn to place", "Prepare"),
    "not-your-start": Phrase(
        ("seat", "x", "y"), "{x},{y} is not a start space on {seat}'s side", "Prepare"
    ),
    "start-occupied": Phrase(("seat", "x", "y"), "{seat}'s robot stands on {x},{y}", "Prepare"),
    "not-programming": Phrase(
        ("placing_seat",), "programming has not begun: {placing_seat} must place first", "Program"
    ),
    "already-locked": Phrase(("seat",), "{seat} has already locked a program", "Program"),
    "no-such-number": Phrase(
        ("number", "players"), "the starting numbers are 1 to {players}, not {number}", "Program"
    ),
    "number-taken": Phrase(
        ("seat", "number"), "{seat} has already taken starting number {number}", "Program"
    ),
}

PHRASEBOOK = Phrasebook(
    _EFFECTS,
    _REFUSALS,
    labels={
        "direction": DIRECTIONS,
        "panel": PANEL_NAMES,
        "fault": ("no fault", "more than one die", "a diagonal move"),
        "first_die": _DICE,
        "second_die": _DICE,
        "third_die": _DICE,
    },
)
