"""A game with two rules versions: add 1 to 3 until the tally is 6. In version 2, a 3 adds 4."""

import msgspec

from matchlog.core import Effect, Game, Phrase, Phrasebook, Position, Refusal, Result
from matchlog.core.text import parse_number


class Nothing(msgspec.Struct, frozen=True):
    pass


class Tally(Position):
    def __init__(self, rules_version):
        self.rules_version, self.total = rules_version, 0

    def act(self, seat, action, now_ms):
        if self.result:
            return Refusal("over")
        self.total += 4 if action == 3 and self.rules_version >= 2 else action
        return [Effect("added", (self.total,))]

    def legal(self, seat):
        return [] if self.result else [1, 2, 3]

    @property
    def result(self):
        return Result((1,), (self.total,), {}) if self.total >= 6 else None

    def call_time(self, now_ms):
        self.total = 6
        return [Effect("added", (self.total,))]

    def resign(self, seat, now_ms):
        return self.call_time(now_ms)

    def view(self, seat):
        return Nothing()

    def state(self):
        return {"total": self.total}

    def redeal(self, deal):
        pass


class TallyGame(Game):
    name, title, players, default_players, rules_version = "tally", "Tally", range(1, 2), 1, 2
    options_type = view_type = Nothing
    phrasebook = Phrasebook(
        {"added": Phrase(("total",), "the tally is {total}")},
        {"over": Phrase((), "it is over")},
        {},
    )

    def start(self, table, deal, setup):
        return Tally(table.rules_version), []

    def sample(self, table, view, deal):
        return Tally(table.rules_version)

    def parse(self, text):
        return parse_number(text, "a step", 1, 3)


GAME = TallyGame()
