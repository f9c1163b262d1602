"""The view, drawn for a terminal 80 columns wide."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from matchlog.core.phrases import seat_name
from matchlog.core.text import printable
from matchlog.games.mine_map.cards import BONUSES, CARD_COUNT, GEM_NAMES, MAP_WIDTH
from matchlog.games.mine_map.view import RowCard, View
from matchlog.games.mine_map.words import ENDINGS

_WIDTH = 80
_GEM_MARKS = {
    "ruby": ("●", "bright_red"),
    "amethyst": ("▲", "bright_magenta"),
    "diamond": ("◆", "bold"),
    "aquamarine": ("■", "bright_cyan"),
}


def draw(view: View, names: Sequence[str]) -> RenderableType:
    names = [printable(seat_name(seat, names)) for seat in range(len(view.seats))]
    overview = Table.grid(padding=(0, 3))
    overview.add_row(_map(view), Group(*_supply(view, names)))
    return Group(
        _headline(view), overview, _row(view), _market(view), _seats(view, names), _ask(view, names)
    )


def _headline(view: View) -> Text:
    progress = f" · round {view.round} of {view.max_rounds} · {len(view.map)}/{CARD_COUNT} mapped\n"
    return Text.assemble(("Mine Map", "bold"), progress)


def _map(view: View) -> Text:
    looks = {placed.card: ("[{:>2}]", "bold green") for placed in view.map}
    looks |= {slot.card: ("({:>2})", "yellow") for slot in view.row if slot}
    grid = Text(no_wrap=True)
    for card in range(1, CARD_COUNT + 1):
        form, style = looks.get(card, (" {:>2} ", "dim"))
        grid.append(form.format(card), style).append(" " if card % MAP_WIDTH else "\n")
    return grid.append("[n] map  (n) row  n deck", "dim")


def _supply(view: View, names: Sequence[str]) -> Iterator[Text]:
    for gem in GEM_NAMES:
        facts = f" sells for {view.gem_prices[gem]:<3} {view.bag[gem]:>2} in the bag"
        lost = f", {view.destroyed[gem]} lost" if view.destroyed[gem] else ""
        yield Text.assemble(_gem(gem, f" {gem:<10}"), facts, lost)
    yield Text(f"Deck: {len(view.deck)}   Support deck: {len(view.support_deck)}")
    for note in _notes(view, names):
        yield Text(note, "yellow")


def _notes(view: View, names: Sequence[str]) -> Iterator[str]:
    if view.storehouse:
        yield f"The storehouse holds {view.storehouse}"
    if view.repeat_round > view.round:
        yield f"double-bonus is ready in round {view.repeat_round}"
    if view.half_price:
        yield "This round, support cards cost half"
    if view.shared_doppelganger:
        yield "This round, everyone has a doppelganger"
    if view.extra_turns:
        yield f"Extra turns: {', '.join(names[seat] for seat in view.extra_turns)}"
    if view.last_turns is not None and not view.ending:
        yield f"Regular turns after this one: {view.last_turns}"


def _gem(gem: str, label: str) -> Text:
    mark, style = _GEM_MARKS[gem]
    return Text(mark + label, style)


def _gems(gems: Sequence[str], separator: str, named: bool) -> Text:
    return Text(separator).join(
        _gem(gem, f" {count} {gem}" if named else str(count))
        for gem, count in Counter(gems).items()
    )


def _row(view: View) -> Table:
    table = Table(box=box.ROUNDED, width=_WIDTH, show_lines=True)
    for slot in view.row:
        table.add_column(f"Card {slot.card}" if slot else "", ratio=1)
    table.add_row(*(_holdings(slot, n in view.blocked) for n, slot in enumerate(view.row)))
    table.add_row(*(Text(slot.bonus if slot else "") for slot in view.row))
    return table


def _holdings(slot: RowCard | None, blocked: bool) -> Text:
    if slot is None:
        return Text("open until the next round" if blocked else "no card", "dim")
    return _gems(slot.gems, "\n", named=True) or Text("dug out", "bold green")


def _market(view: View) -> Table:
    table = Table("Market", "Cost", "Ability", box=None, pad_edge=False)
    for card in filter(None, (*view.market, *view.pinned)):
        name = f"{card.name} (pinned)" if card in view.pinned else card.name
        table.add_row(name, str(view.costs[card.name]), card.text)
    return table


def _seats(view: View, names: Sequence[str]) -> Table:
    table = Table("Seat", "Money", "Gems", "Support", box=box.SIMPLE_HEAD, pad_edge=False)
    table.columns[0].max_width = 24
    for number, seat in enumerate(view.seats):
        deciding = number == view.decider
        table.add_row(
            Text(f"{'▶' if deciding else ' '} {number} {names[number]}", "bold" * deciding),
            str(seat.money),
            _gems(seat.gems, " ", named=False),
            ", ".join(card.name for card in seat.support),
        )
    return table


def _ask(view: View, names: Sequence[str]) -> Text:
    if view.decider is None:
        return Text(f"{ENDINGS[str(view.ending)]}. Score: {len(view.map)}", "bold")
    chain = [str(pending.source) for pending in view.pending if pending.source in BONUSES]
    trail = f" (bonuses {' → '.join(chain)})" if len(chain) > 1 else ""
    asked = view.question or "Dig, sell, buy or refresh?"
    return Text.assemble((f"{names[view.decider]} decides. ", "bold"), asked, (trail, "dim"))
