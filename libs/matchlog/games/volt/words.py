"""The story of a match of Volt, and the reasons for its refusals."""

from matchlog.core.phrases import Phrasebook, WordTable, phrases_for
from matchlog.games.volt.declarations import DECLARATIONS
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


_EFFECTS: WordTable = {
    "round-started": ("Round {round}", "Prepare"),
    "token-laid": ("a token lands on victory space {token}, at {x},{y}", "Prepare"),
    "repaired": ("{seat}'s robot is repaired", "Prepare"),
    "placement-timed-out": ("{seat} runs out of time to place", "Clocks"),
    "placed": ("{seat} enters the arena at {x},{y}", "Prepare"),
    "programming-opened": ("the screens go up, and programming begins", "Program"),
    "drafted": ("{seat} saves a draft", "Program"),
    "warned": (
        "warning: the error check empties {seat}'s panel {panel}, which has {fault}",
        "Error check",
    ),
    "program-timed-out": ("{seat} runs out of time to program", "Clocks"),
    "locked": ("{seat} locks a program and takes starting number {number}", "Program"),
    "panel-emptied": ("{seat}'s panel {panel} has {fault}, and is emptied", "Error check"),
    "revealed": ("{seat} reveals {first_die}, {second_die}, {third_die}", "Run"),
    "panel-started": ("panel {panel} runs", "Run"),
    "moved": (_moved, "Move"),
    "pushed": ("{seat} pushes {pushed_seat} to {x},{y}", "Move"),
    "blocked": (_blocked, "Move"),
    "fell": ("{seat} falls into the pit at {x},{y}", "Move"),
    "hit": (_hit, "Fire"),
    "missed": (_missed, "Fire"),
    "shot-down": ("{seat}'s robot blows up at {x},{y}", "Fire"),
    "scored": (_scored, "Points for destroying"),
    "token-taken": (_token_taken, "Clean up"),
    "resigned": ("{seat} resigns, and the robot leaves for good", "Resigning"),
    "won": (_won, "The end"),
    "outlasted": ("{seat} is the last one left, and wins", "Resigning"),
    "rounds-ran-out": ("round {round} was the last, so points decide the places", "The end"),
    "time-called": ("time is called, so points decide the places", "The end"),
}

_REFUSALS: WordTable = {
    "match-over": ("the match is over", "The end"),
    "has-resigned": ("{seat} has resigned", "Resigning"),
    "not-placing": ("no robot is to be placed now; it is time to program", "Prepare"),
    "not-your-turn": ("it is {placing_seat}'s turn to place", "Prepare"),
    "not-your-start": ("{x},{y} is not a start space on {seat}'s side", "Prepare"),
    "start-occupied": ("{seat}'s robot stands on {x},{y}", "Prepare"),
    "not-programming": ("programming has not begun: {placing_seat} must place first", "Program"),
    "already-locked": ("{seat} has already locked a program", "Program"),
    "no-such-number": ("the starting numbers are 1 to {players}, not {number}", "Program"),
    "number-taken": ("{seat} has already taken starting number {number}", "Program"),
}

PHRASEBOOK = Phrasebook(
    phrases_for(DECLARATIONS.effects, _EFFECTS, headings=("round-started",)),
    phrases_for(DECLARATIONS.refusals, _REFUSALS),
    labels={
        "direction": DIRECTIONS,
        "panel": PANEL_NAMES,
        "fault": ("no fault", "more than one die", "a diagonal move"),
        "first_die": _DICE,
        "second_die": _DICE,
        "third_die": _DICE,
    },
)
