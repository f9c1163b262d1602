"""Every NATS subject and stream. An id is checked before it becomes part of a subject."""

from matchlog.log.identifiers import game_of

MATCHES_STREAM = "MATCHES"
TOKENS_STREAM = "TOKENS"
PULSES_STREAM = "PULSES"
SETTINGS_STREAM = "SETTINGS"
PARCELS_BUCKET = "PARCELS"

ALL_LOGS = "log.*"
ALL_TOKENS = "token.*"
ALL_PEOPLE = "person.*"
ALL_INVITED = "invited.*"
ALL_PULSES = "pulse.*"
ALL_SETTINGS = "setting.>"

VEIL = "setting.veil"
VEIL_CHANGED = "veil.changed"
GATEWAY_BEAT = "gateway.beat"
MATCHMAKING_CALLS = "call.matchmaking"
REPLAY_CALLS = "call.replay"

BEAT = "beat"
SPECTATORS = "spectators"


def log(match_id: str) -> str:
    return f"log.{_checked(match_id)}"


def match_calls(match_id: str) -> str:
    """Heard by the rules process that has the match in memory, if any."""
    return f"call.match.{_checked(match_id)}"


def game_calls(game: str) -> str:
    """Heard by all of a game's rules processes, one of which takes each call."""
    return f"call.rules.{game}"


def live(match_id: str, channel: str) -> str:
    """A channel is BEAT, what `audience` gives, or "*" for all of them."""
    return f"live.{_checked(match_id)}.{channel}"


def overlay(overlay_id: str) -> str:
    return f"setting.overlay.{overlay_id}"


def overlay_of(person_id: str) -> str:
    return f"setting.overlay-of.{person_id}"


def audience(seat: int | None) -> str:
    return SPECTATORS if seat is None else str(seat)


def _checked(match_id: str) -> str:
    game_of(match_id)
    return match_id
