"""A naive model of Mine Map, to check the compiled core against.

A match is one generator that reads like the rules page: it yields a seat and its possible actions,
as text, and is sent the one that was played. A chain of bonuses is plain recursion.
"""

from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, product

from matchlog.core import Chance

KINDS = ["ruby", "amethyst", "diamond", "aquamarine"]
SUPPORT = {
    "super-pickaxe": 13, "doppelganger": 14, "peddler": 8, "gem-breaker": 5, "jeweller": 15,
    "black-market": 15, "card-hunter": 10, "interest": 4, "cartographer": 18, "wild-card": 20,
    "storehouse": 8, "double-bonus": 12, "thief": 5, "nimble-hands": 17,
}  # fmt: skip
PRICES = {"ruby": 3, "amethyst": 3, "diamond": 4, "aquamarine": 5, **SUPPORT}
SALE_BONUSES = {4: KINDS, 19: ["aquamarine"], 22: ["amethyst"], 25: ["diamond"], 29: ["ruby"]}
PURPOSES = {"map": 0, "support": 1, "card": 2, "pilfer": 3, 6: 4, 17: 5, 26: 6}


class GameOver(Exception):
    pass


@dataclass
class Player:
    money: int = 0
    gems: list = field(default_factory=list)
    support: list = field(default_factory=list)


@cache
def tidy(action):
    """One spelling for an action whose two gems may come in either order."""
    verb, _, rest = action.partition(" ")
    return f"{verb} {', '.join(sorted(rest.split(', ')))}".strip()


def half(amount):
    return amount - amount // 2


class Match:
    def __init__(self, players, deal, options=None, seats=(), placed=()):
        options = options or {}
        self.deal = deal
        self.prices = PRICES | options.get("prices", {})
        self.refill_size = 1 if options.get("refill") == "one" else players
        self.max_rounds = options.get("max_rounds", 100)
        self.turn_seconds = options.get("turn_seconds")

        self.players = [Player(s["money"], list(s["gems"]), list(s["support"])) for s in seats]
        self.players += [Player() for _ in range(players - len(seats))]
        self.bag = KINDS * 15
        for player in self.players:
            for gem in player.gems:
                self.bag.remove(gem)
        self.map = list(placed)
        cards = Chance(deal, PURPOSES["map"]).shuffled(range(1, 31))
        self.deck = [card for card in cards if card not in placed]
        absent = [*options.get("without", ()), *self.owned()]
        supports = Chance(deal, PURPOSES["support"]).shuffled(SUPPORT)
        self.support_deck = [name for name in supports if name not in absent]

        self.slots, self.on_card, self.closed = [None] * 4, {}, set()
        self.stalls, self.pinned = [None] * 3, []
        self.draws, self.resolving, self.extra_turns, self.this_round = [], [], [], []
        self.round = self.turns = self.active = self.stored = self.destroyed = self.now = 0
        self.regular_turns = 0
        self.final_turn = self.repeated_in = self.deadline = self.result = None
        for slot in range(4):
            self.deal_card(slot, players)
        self.fill_market()

        self.game = self.play()
        self.resume(None)

    # Driving it

    def resume(self, action):
        try:
            self.decider, self.options = self.game.send(action)
        except GameOver:
            self.decider, self.options, self.deadline = None, [], None
            self.result = {"won": len(self.map) == 30, "score": len(self.map), "turns": self.turns}

    def legal(self, seat):
        return sorted({tidy(action) for action in self.options}) if seat == self.decider else []

    def act(self, seat, action, now):
        if tidy(action) not in self.legal(seat):
            return False
        self.now = now
        self.resume(action)
        return True

    def expire(self):
        due = self.deadline
        while self.deadline == due:
            legal = self.legal(self.decider)
            action = "refresh" if "refresh" in legal else "skip" if "skip" in legal else legal[0]
            self.act(self.decider, action, due)

    def state(self):
        return {
            "round": self.round,
            "active": self.active,
            "row": [{"card": card, "gems": sorted(self.on_card[card])} for card in self.row()],
            "map": sorted(self.map),
            "deck": self.deck,
            "market": self.market(),
            "support_deck": self.support_deck,
            "bag": len(self.bag),
            "seats": [
                {"money": p.money, "gems": sorted(p.gems), "support": sorted(p.support)}
                for p in self.players
            ],
        }

    # The table

    @property
    def me(self):
        return self.players[self.active]

    def row(self):
        return [card for card in self.slots if card]

    def empty(self):
        return [card for card in self.row() if not self.on_card[card]]

    def row_gems(self):
        return [(card, gem) for card in self.row() for gem in self.on_card[card]]

    def market(self):
        return [name for name in self.stalls if name] + self.pinned

    def owned(self):
        return [name for player in self.players for name in player.support]

    def owner(self, name):
        return next(seat for seat, player in enumerate(self.players) if name in player.support)

    def pick(self, chance):
        while True:
            kind, rank = divmod(chance.below(60), 15)
            if rank < self.bag.count(KINDS[kind]):
                self.bag.remove(KINDS[kind])
                return KINDS[kind]

    def draw(self, cause):
        self.draws.append(cause)
        return self.pick(Chance(self.deal, PURPOSES[cause], self.draws.count(cause) - 1))

    def leave_deck(self, card):
        self.deck.remove(card)
        if not self.deck:
            self.final_turn = self.regular_turns + len(self.players)

    def deal_card(self, slot, gems):
        if not self.bag:
            self.closed.add(slot)
        elif self.deck:
            card = self.slots[slot] = self.deck[0]
            self.leave_deck(card)
            chance = Chance(self.deal, PURPOSES["card"], card)
            self.on_card[card] = [self.pick(chance) for _ in range(min(gems, len(self.bag)))]

    def fill_market(self):
        while None in self.stalls and self.support_deck:
            self.stalls[self.stalls.index(None)] = self.support_deck.pop(0)

    def take_support(self, player, name):
        if name in self.pinned:
            self.pinned.remove(name)
        else:
            self.stalls[self.stalls.index(name)] = None
        player.support.append(name)
        if name == "double-bonus":
            self.repeated_in = None
        self.fill_market()

    def return_support(self, name):
        self.players[self.owner(name)].support.remove(name)
        if name == "storehouse":
            self.stored = 0
        self.support_deck.append(name)
        self.fill_market()

    # Questions

    def ask(self, answers, may=False, seat=None):
        """`answers` maps text to a value. Gives None if there is none, or on `skip`."""
        if may and answers:
            answers = answers | {"skip": None}
        if len(answers) <= 1:
            return next(iter(answers.values()), None)
        played = yield self.active if seat is None else seat, list(answers)
        return next(value for text, value in answers.items() if tidy(text) == tidy(played))

    def ask_card(self, cards, may=False):
        return self.ask({f"choose card {card}": card for card in cards}, may)

    def ask_support(self, names, may=False):
        return self.ask({f"choose {name}": name for name in names}, may)

    def ask_seat(self, fits=lambda player: True, seat=None):
        seats = [n for n, player in enumerate(self.players) if fits(player)]
        return self.ask({f"choose seat {n}": n for n in seats}, seat=seat)

    def ask_split(self, amount, limits, may=False):
        heads = product(*(range(min(limit, amount) + 1) for limit in limits[:-1]))
        splits = [(*h, amount - sum(h)) for h in heads if 0 <= amount - sum(h) <= limits[-1]]
        return self.ask({f"choose split {' '.join(map(str, s))}": s for s in splits}, may)

    # Rounds and turns

    def start_clock(self):
        self.deadline = self.turn_seconds and self.now + 1000 * self.turn_seconds

    def play(self):
        while self.round < self.max_rounds:
            self.round += 1
            self.this_round = []
            retry, self.closed = sorted(self.closed), set()
            for slot in retry:
                self.deal_card(slot, self.refill_size)
            if "storehouse" in self.owned():
                self.stored += 2
            for seat in range(len(self.players)):
                self.regular_turns += 1
                yield from self.turn_and_extras(seat)
                if seat == len(self.players) - 1 and "wild-card" in self.owned():
                    self.start_clock()
                    lucky = yield from self.ask_seat(seat=self.owner("wild-card"))
                    yield from self.turn_and_extras(lucky)
                if self.regular_turns == self.final_turn:
                    raise GameOver
        raise GameOver

    def turn_and_extras(self, seat):
        yield from self.turn(seat)
        while self.extra_turns:
            yield from self.turn(self.extra_turns.pop(0))

    def turn(self, seat):
        self.active = seat
        self.turns += 1
        self.start_clock()
        if "interest" in self.me.support and self.me.money:
            self.me.money += 1

        used = []
        while True:
            able = self.abilities()
            free = [a for a in self.free_abilities() if a.split()[0] not in used]
            actions = [*self.digs(able), *self.sales(able), *self.purchases(able), "refresh"]
            action = yield seat, free + actions
            used.append(action.split()[0])
            if action.startswith("repeat"):
                self.repeated_in = self.round
            yield from self.do(action, able)
            if action not in free:
                break

        count = len(self.empty())
        for number in range(3 if count >= 3 else min(count, 1)):
            if not self.empty() or (number == 2 and "cartographer" not in self.owned()):
                break
            if card := (yield from self.ask_card(self.empty(), may=number == 2)):
                yield from self.place(card)

        for slot in range(4):
            if not self.slots[slot] and slot not in self.closed:
                self.deal_card(slot, self.refill_size)
        if self.destroyed == 60 and not self.empty():
            raise GameOver

    def abilities(self):
        return self.me.support + ["doppelganger"] * (16 in self.this_round)

    def free_abilities(self):
        if self.stored:
            yield "withdraw"
        ready = self.repeated_in is None or self.round >= self.repeated_in + 2
        if "double-bonus" in self.me.support and ready:
            yield from self.repeats()
        if "thief" in self.me.support and self.bag:
            yield "pilfer"
        if "nimble-hands" in self.me.support:
            yield from self.shifts()

    def repeats(self):
        return [f"repeat {card}" for card in self.map if card not in self.resolving]

    def shifts(self):
        return [
            f"shift {c} {gem} {to}" for c, gem in self.row_gems() for to in self.row() if to != c
        ]

    def digs(self, able):
        endings = ["", " sell"] if "peddler" in able else [""]
        for card, gem in self.row_gems():
            yield from (f"dig {card} {gem}{end}" for end in endings)
            if "gem-breaker" in able:
                yield f"destroy {card} {gem}"
        for (card, gem), (card2, gem2) in combinations(self.row_gems(), 2):
            if ("super-pickaxe" if card == card2 else "doppelganger") in able:
                for end, end2 in product(endings, endings):
                    yield f"dig {card} {gem}{end}, {card2} {gem2}{end2}"

    def sales(self, able):
        pairs = combinations(self.me.gems, 2) if "black-market" in able else []
        return [f"sell {gem}" for gem in self.me.gems] + [f"sell {a}, {b}" for a, b in pairs]

    def cost(self, name, able):
        price = half(self.prices[name]) if 12 in self.this_round else self.prices[name]
        return max(0, price - 2) if "card-hunter" in able else price

    def purchases(self, able):
        return [f"buy {name}" for name in self.market() if self.cost(name, able) <= self.me.money]

    def sell(self, gem, able):
        self.me.gems.remove(gem)
        self.bag.append(gem)
        self.me.money += self.prices[gem] + (2 if "jeweller" in able else 0)
        self.me.money += sum(gem in SALE_BONUSES.get(card, ()) for card in self.this_round)

    def do(self, action, able):
        verb, _, rest = action.partition(" ")
        words = rest.split()
        if verb == "dig":
            for card, gem, *sold in map(str.split, rest.split(",")):
                self.on_card[int(card)].remove(gem)
                self.me.gems.append(gem)
                if sold:
                    self.sell(gem, able)
        elif verb == "sell":
            for gem in rest.split(", "):
                self.sell(gem, able)
        elif verb == "buy":
            self.me.money -= self.cost(rest, able)
            self.take_support(self.me, rest)
        elif verb == "refresh":
            self.support_deck += [name for name in self.stalls if name]
            self.stalls = [None] * 3
            self.fill_market()
        elif verb == "destroy":
            self.on_card[int(words[0])].remove(words[1])
            self.destroyed += 1
        elif verb == "withdraw":
            self.me.money += self.stored
            self.stored = 0
        elif verb == "pilfer":
            self.me.gems.append(self.draw("pilfer"))
        elif verb == "shift":
            self.on_card[int(words[0])].remove(words[1])
            self.on_card[int(words[2])].append(words[1])
        else:
            yield from self.resolve(int(rest))

    # Bonuses

    def place(self, card):
        if card in self.deck:
            self.leave_deck(card)
        else:
            self.slots[self.slots.index(card)] = None
        self.map.append(card)
        if len(self.map) == 30:
            raise GameOver
        yield from self.resolve(card)

    def resolve(self, card):
        self.resolving.append(card)
        if card in (12, 16, *SALE_BONUSES):
            self.this_round.append(card)
        elif to_place := (yield from self.bonus(card)):
            yield from self.place(to_place)
        self.resolving.pop()

    def bonus(self, number):
        """Carries a bonus out, and returns the card that it places, if any."""
        players, prices = self.players, self.prices
        if number in (14, 20, 21, 27) and not self.deck:
            return None
        match number:
            case 1:
                for player in players:
                    player.money += 2
            case 2:
                yield from self.two_gems(self.bag)
            case 3:
                players[(yield from self.ask_seat())].money += 6
            case 5:
                most = 3 if len(self.row()) > 1 else 0
                card = yield from self.ask_card(
                    c for c in self.row() if len(self.on_card[c]) <= most
                )
                for gem in sorted(self.on_card.get(card, [])):
                    target = yield from self.ask_card(c for c in self.row() if c != card)
                    self.on_card[card].remove(gem)
                    self.on_card[target].append(gem)
                return card
            case 6:
                for player in players[self.active :] + players[: self.active]:
                    if self.bag:
                        player.gems.append(self.draw(6))
            case 7:
                return (yield from self.borrow())
            case 8:
                card = yield from self.ask_card(c for c in self.row() if len(self.on_card[c]) == 1)
                self.destroyed += card is not None
                return card
            case 9:
                split = yield from self.ask_split(10, [10] * len(players))
                for player, share in zip(players, split, strict=True):
                    player.money += share
            case 10:
                least = min(player.money for player in players)
                self.extra_turns.append((yield from self.ask_seat(lambda p: p.money == least)))
            case 11:
                if name := (yield from self.ask_support(self.support_deck)):
                    self.support_deck.remove(name)
                    self.pinned.append(name)
            case 13:
                return 30 if 30 in self.deck else None
            case 14 if self.owned():
                most = max(prices[name] for name in self.owned())
                name = yield from self.ask_support(n for n in self.owned() if prices[n] == most)
                self.return_support(name)
                return (yield from self.ask_card(self.deck))
            case 15 if self.market():
                least = min(prices[name] for name in self.market())
                name = yield from self.ask_support(n for n in self.market() if prices[n] == least)
                self.take_support(players[(yield from self.ask_seat())], name)
            case 17 if self.bag:
                self.draw(17)
                self.destroyed += 1
            case 18:
                return 30 if 30 in self.deck + self.empty() else None
            case 20 if {gem for player in players for gem in player.gems} == set(KINDS):
                for gem in sorted(KINDS):
                    seat = yield from self.ask_seat(lambda player, gem=gem: gem in player.gems)
                    players[seat].gems.remove(gem)
                    self.bag.append(gem)
                return self.deck[0]
            case 21:
                if split := (yield from self.ask_split(15, [p.money for p in players], may=True)):
                    for player, share in zip(players, split, strict=True):
                        player.money -= share
                    return self.deck[-1]
            case 23:
                if card := (yield from self.ask_card(set(self.map) - set(self.resolving))):
                    yield from self.resolve(card)
            case 24 if self.owned():
                name = yield from self.ask_support(self.owned())
                players[self.owner(name)].money += half(prices[name])
                self.return_support(name)
            case 26 if self.bag and self.row():
                card = yield from self.ask_card(self.row())
                gems = [self.draw(26) for _ in range(min(3, len(self.bag)))]
                self.on_card[card] += gems
                share, rest = divmod(sum(prices[gem] for gem in gems), len(players))
                for player in players:
                    player.money += share
                if rest:
                    players[(yield from self.ask_seat())].money += rest
            case 27:
                precious = [name for name in self.owned() if prices[name] >= 16]
                if name := (yield from self.ask_support(precious, may=True)):
                    self.return_support(name)
                    return self.deck[0]
            case 28 if self.row_gems():
                yield from self.two_gems(players[(yield from self.ask_seat())].gems)
            case 30:
                return (yield from self.ask_card({13, 18} & {*self.deck, *self.empty()}))
        return None

    def two_gems(self, destination):
        first = None
        for _ in range(2):
            answers = {
                f"choose card {c} {gem}": (c, gem) for c, gem in self.row_gems() if c != first
            }
            if answers:
                first, gem = yield from self.ask(answers)
                self.on_card[first].remove(gem)
                destination.append(gem)

    def uses(self, name):
        able = [*self.abilities(), name]
        if name in ("super-pickaxe", "doppelganger", "peddler", "gem-breaker"):
            return list(self.digs(able))
        if name in ("jeweller", "black-market"):
            return self.sales(able)
        return {
            "card-hunter": self.purchases(able),
            "cartographer": self.empty(),
            "wild-card": True,
            "storehouse": True,
            "interest": self.me.money,
            "double-bonus": self.repeats(),
            "thief": self.bag and ["pilfer"],
            "nimble-hands": self.shifts(),
        }[name]

    def borrow(self):
        name = yield from self.ask_support([n for n in self.market() if self.uses(n)], may=True)
        if name == "cartographer":
            return (yield from self.ask_card(self.empty()))
        if name == "wild-card":
            self.extra_turns.append((yield from self.ask_seat()))
        elif name in ("storehouse", "interest"):
            self.me.money += 2 if name == "storehouse" else 1
        elif name:
            action = yield from self.ask({tidy(use): use for use in self.uses(name)})
            yield from self.do(action, [*self.abilities(), name])
        return None
