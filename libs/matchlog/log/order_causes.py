"""Why a tournament gives an order: the stored cause, and the same in English."""

from matchlog.v1 import log_pb2 as pb
from matchlog.v1.log_pb2 import OrderCause, Ruling
from matchlog.v1.match_pb2 import Voided

_ENGLISH = {
    pb.ORDER_CAUSE_ROUND_BEGINS: "The round begins.",
    pb.ORDER_CAUSE_ALL_PAUSED: "All tables are paused.",
    pb.ORDER_CAUSE_ALL_RESUMED: "Play goes on.",
    pb.ORDER_CAUSE_TIME_UP: "The round's time is up.",
    pb.ORDER_CAUSE_EVERY_TEAM_BEGUN: "Every team has begun.",
    pb.ORDER_CAUSE_EVERY_TEAM_DONE: "Every team is done.",
    pb.ORDER_CAUSE_SEAT_FORFEITED: "This seat has forfeited, and the others play on.",
    pb.ORDER_CAUSE_MEMBER_WITHDREW: "This member has withdrawn, and the team plays on.",
    pb.ORDER_CAUSE_PLAYER_CHANGED: "The organizer has changed who plays.",
    pb.ORDER_CAUSE_ARBITERS_CHANGED: "The tournament's arbiters have changed.",
    pb.ORDER_CAUSE_FORFEITED: "Forfeited.",
    pb.ORDER_CAUSE_ANNULLED: "Annulled, after the correction of an earlier result.",
    pb.ORDER_CAUSE_CALLED_OFF: "Called off.",
    pb.ORDER_CAUSE_PLAY_AGAIN: "To be played again.",
}


def cause_words(cause: OrderCause.ValueType) -> str:
    """Empty if there is no cause, or it is a later version's."""
    return _ENGLISH.get(cause, "")


def own_reason(ruling: Ruling) -> str:
    """What a ruling's reason adds to its cause: a person's own words, if any."""
    only_restates = ruling.cause in _ENGLISH and ruling.cause != pb.ORDER_CAUSE_PLAY_AGAIN
    return "" if only_restates else ruling.reason


def voided_words(voided: Voided) -> str:
    return f"This match does not count. {cause_words(voided.cause)}".rstrip()


def cause_name(cause: OrderCause.ValueType) -> str:
    """Such as "time_up". Empty where `cause_words` is."""
    return OrderCause.Name(cause).removeprefix("ORDER_CAUSE_").lower() if cause in _ENGLISH else ""
