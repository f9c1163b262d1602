"""Mine Map: a team digs the gems off 30 cards to complete a map. See docs/games/mine-map.md."""

from matchlog.games.mine_map.game import GAME
from matchlog.games.mine_map.notation import (
    Action,
    Buy,
    ChooseCard,
    ChooseGem,
    ChooseSeat,
    ChooseSplit,
    ChooseSupport,
    Destroy,
    Dig,
    Pick,
    Pilfer,
    Refresh,
    Repeat,
    Sell,
    Shift,
    Skip,
    Withdraw,
)
from matchlog.games.mine_map.options import Options
from matchlog.games.mine_map.view import MapCard, Pending, RowCard, SeatView, SupportCard, View

__all__ = [
    "GAME",
    "Action",
    "Buy",
    "ChooseCard",
    "ChooseGem",
    "ChooseSeat",
    "ChooseSplit",
    "ChooseSupport",
    "Destroy",
    "Dig",
    "MapCard",
    "Options",
    "Pending",
    "Pick",
    "Pilfer",
    "Refresh",
    "Repeat",
    "RowCard",
    "SeatView",
    "Sell",
    "Shift",
    "Skip",
    "SupportCard",
    "View",
    "Withdraw",
]
