"""Words for the open question, and for what each legal action would do."""

from collections.abc import Sequence

from matchlog.games.mine_map import notation as n
from matchlog.games.mine_map.cards import BONUSES, SOURCES, SUPPORT_FACES
from matchlog.games.mine_map.view import Pending, RowCard, View


def question(asking: Pending, row: Sequence[RowCard | None]) -> str:
    words = _fill(SOURCES[asking.source].questions[asking.stage][0], asking, row)
    return f"Bonus {asking.source}: {words}" if asking.source in BONUSES else words


def explain(view: View, action: n.Action) -> str:
    match action:
        case n.Dig(picks):
            return "Dig " + " and ".join(_pick(view, pick) for pick in picks) + _left(view, picks)
        case n.Sell(gems):
            price = sum(view.sale_prices[gem] for gem in gems)
            return f"Sell {' and '.join(map(a_gem, gems))} for {price}"
        case n.Buy(support) if support in view.costs:
            return f"Pay {view.costs[support]} for {_support(support)}"
        case n.Refresh():
            return "Put the market's cards under the support deck, and deal new ones"
        case n.Destroy(card, gem):
            return f"Destroy {a_gem(gem)} on card {card}" + _left(view, [n.Pick(card, gem)])
        case n.Withdraw():
            return f"Free: take the {view.storehouse} money on the storehouse"
        case n.Repeat(card):
            return f"Free: repeat {_card(card)}"
        case n.Pilfer():
            return "Free: draw a gem from the bag"
        case n.Shift(card, gem, to_card):
            return f"Free: move {a_gem(gem)} from card {card} to card {to_card}"
        case n.Skip():
            return "Decline, and go on"
    if not view.pending:
        return ""
    asking = view.pending[-1]
    answer = SOURCES[asking.source].questions[asking.stage][1]
    return _fill(answer, asking, view.row, _answer(action))


def a_gem(gem: str) -> str:
    return f"{'an' if gem.startswith('a') else 'a'} {gem}"


def _fill(template: str, asking: Pending, row: Sequence[RowCard | None], it: str = "") -> str:
    gems = [gem for slot in row if slot and slot.card == asking.card for gem in slot.gems]
    return template.format(
        it=it,
        seat=f"seat {asking.seat}",
        card=asking.card,
        support=asking.support,
        amount=asking.amount,
        next_gem=min(gems, default=""),
    )


def _answer(action: n.Action) -> str:
    match action:
        case n.ChooseSeat(seat):
            return f"seat {seat}"
        case n.ChooseCard(card):
            return _card(card)
        case n.ChooseGem(card, gem):
            return f"{a_gem(gem)} from card {card}"
        case n.ChooseSupport(support):
            return _support(support)
        case n.ChooseSplit(amounts):
            shares = (f"seat {seat}: {amount}" for seat, amount in enumerate(amounts) if amount)
            return ", ".join(shares)
    return str(action)


def _card(card: int) -> str:
    return f"card {card} ({BONUSES[card].text})"


def _support(name: str) -> str:
    return f"{name} ({SUPPORT_FACES[name].text})"


def _pick(view: View, pick: n.Pick) -> str:
    sale = f", selling it for {view.sale_prices[pick.gem]}" if pick.sell else ""
    return f"{a_gem(pick.gem)} from card {pick.card}{sale}"


def _left(view: View, picks: Sequence[n.Pick]) -> str:
    taken = [pick.card for pick in picks]
    emptied = [
        _card(slot.card)
        for slot in view.row
        if slot and slot.card in taken and taken.count(slot.card) == len(slot.gems)
    ]
    return f"; that empties {' and '.join(emptied)}" if emptied else ""
