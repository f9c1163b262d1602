"""The errors that a user can cause and fix. Anything else that is raised is a bug."""

from matchlog.core.wording import coded


class InputError(ValueError):
    """Bad input. The message names the cause and is fit to show as it is."""


class NotationError(InputError):
    """Text that is no action in a game's notation."""


class UnsupportedError(InputError):
    """Input that may be valid, but needs a game or a version that is not installed."""


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise InputError(problem)


def check_seat_number(seat: int, players: int) -> None:
    if not 0 <= seat < players:
        raise InputError(coded("seat-out-of-range", seat=seat, last=players - 1))
