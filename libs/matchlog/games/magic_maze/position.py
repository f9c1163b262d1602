"""A match of Magic Maze: the compiled engine behind the interface that all games share."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, Self

import msgspec

from matchlog.core.facts import Effect, Refusal, Result
from matchlog.core.game import Position
from matchlog.games.magic_maze.codes import Phase
from matchlog.games.magic_maze.config import NOBODY, MatchConfig, Progress
from matchlog.games.magic_maze.engine import Engine
from matchlog.games.magic_maze.notation import Action, Say, from_numbers, to_numbers
from matchlog.games.magic_maze.terms import HANDS, POWERS, SYMBOLS, TILE_IDS, Spot
from matchlog.games.magic_maze.view import (
    PHASES,
    Deck,
    Hero,
    Pile,
    Sand,
    ScoreSheet,
    Tile,
    View,
    show_tile,
)

_CHANNELS = ("say", "point", "gesture", "stare", "nudge")


class MazePosition(Position[View, Action]):
    def __init__(self, config: MatchConfig, engine: Engine) -> None:
        self.config = config
        self.engine = engine
        # Most actions change no tile, so the tiles' views are cached by the engine's raw tiles.
        self._tile_cache: tuple[object, tuple[Tile, ...]] = (None, ())

    def act(self, seat: int, action: Action, now_ms: int) -> Sequence[Effect] | Refusal:
        outcome = self.engine.act(seat, now_ms, *to_numbers(action))
        if isinstance(action, Say) and not isinstance(outcome, Refusal):
            return [msgspec.structs.replace(outcome[0], text=action.text)]
        return outcome

    def legal(self, seat: int) -> Sequence[Action]:
        return list(map(from_numbers, self.engine.legal(seat)))

    @property
    def result(self) -> Result | None:
        sheet = self._sheet()
        if sheet is None:
            return None
        if sheet.won:
            rank = (1, -sheet.flips, -sheet.time_ms, 0)
        else:
            rank = (0, sheet.heroes_out, int(sheet.stolen), sheet.tiles_laid)
        return Result(
            places=(1,) * sheet.players,
            scores=(int(sheet.won),) * sheet.players,
            sheet={"won": sheet.won, "flips": sheet.flips, "time_ms": sheet.time_ms},
            won=sheet.won,
            rank=rank,
        )

    @property
    def percent_done(self) -> int:
        """Exploring counts for up to 60, the theft makes it 80, and each hero out adds 5."""
        view = self.view(None)
        if view.stolen:
            return 80 + 5 * sum(hero.out for hero in view.heroes)
        return 60 * len(view.tiles) // (len(view.tiles) + view.deck.size)

    @property
    def deadline_ms(self) -> int | None:
        return self.engine.deadline_ms if self.engine.phase == Phase.RUNNING else None

    def expire(self) -> Sequence[Effect]:
        return self.engine.expire()

    def shift_deadline(self, delta_ms: int) -> None:
        self.engine.shift_deadline(delta_ms)

    def resign(self, seat: int, now_ms: int) -> Sequence[Effect]:
        return self.engine.stop(seat, now_ms)

    def call_time(self, now_ms: int) -> Sequence[Effect]:
        return self.engine.stop(None, now_ms)

    def view(self, seat: int | None) -> View:
        engine, config = self.engine, self.config
        progress = Progress(*engine.progress())
        times = (progress.started_ms, progress.deadline_ms) if progress.started else (None, None)
        return View(
            seat=seat,
            scenario=config.scenario.number,
            rules=config.rules,
            phase=PHASES[progress.phase],
            tiles=self._tiles(),
            heroes=self._heroes(),
            deck=self._deck(),
            hands=tuple([HANDS[hand] for hand in engine.hands()]),
            pile=self._pile(),
            sand=Sand(config.sand_ms, *times),
            flips=progress.flips,
            moves=progress.moves,
            stolen=progress.stolen,
            timers_watched=engine.timers_watched,
            ball_begun=progress.ball_begun,
            discards_due=progress.discards_due,
            talk=progress.talk,
            channels=self._channels(seat),
            pawn=None if progress.pawn == NOBODY else progress.pawn,
            sheet=self._sheet(),
        )

    def state(self) -> dict[str, Any]:
        view = self.view(None)
        pile, turned = self.engine.pile()
        return {
            "phase": view.phase,
            "heroes": {
                hero.colour: None if hero.out or hero.at is None else hero.at.written()
                for hero in view.heroes
            },
            "tiles": [tile.id for tile in view.tiles],
            "corners": {tile.id: tile.at.written() for tile in view.tiles},
            "used": [spot.written() for tile in view.tiles for spot in tile.used],
            "deck": list(_ids(b"".join(self.engine.deck()))),
            "hands": [list(hand) for hand in view.hands],
            "pile": [POWERS[power] for power in pile[turned:]] if view.pile else None,
            "stolen": view.stolen,
            "flips": view.flips,
            "discards_due": view.discards_due,
            "talk": view.talk,
            "pawn": view.pawn,
            "deadline_ms": view.sand.deadline_ms,
            "sheet": msgspec.json.decode(msgspec.json.encode(view.sheet)),
        }

    def encode(self) -> bytes:
        return self.engine.encode()

    def copy(self) -> Self:
        return type(self)(self.config, self.engine.copy())

    def redeal(self, deal: bytes) -> None:
        self.engine.redeal(deal)

    def _tiles(self) -> tuple[Tile, ...]:
        laid = self.engine.tiles()
        if laid != self._tile_cache[0]:
            tiles = tuple(
                show_tile(self.config.faces[TILE_IDS[number]], Spot(x, y, mall), turn, doors, used)
                for number, x, y, mall, turn, doors, used in laid
            )
            self._tile_cache = (laid, tiles)
        return self._tile_cache[1]

    def _heroes(self) -> tuple[Hero, ...]:
        spots, out = self.engine.heroes(), self.engine.out
        return tuple(
            Hero(colour, symbol, spots[number], bool(out >> number & 1))
            for number, (colour, symbol) in enumerate(SYMBOLS.items())
        )

    def _deck(self) -> Deck:
        top, hidden, bottom = self.engine.deck()
        face_up = None
        if ("open-deck" in self.config.rules or "two-malls" in self.config.rules) and (
            top or bottom
        ):
            face_up = show_tile(
                self.config.faces[TILE_IDS[(top or bottom)[0]]], Spot(0, 0), 0, 0, 0
            )
        return Deck(_ids(top), _ids(sorted(hidden)), _ids(bottom), face_up)

    def _pile(self) -> Pile | None:
        if not self.config.has_pile:
            return None
        pile, turned = self.engine.pile()
        return Pile(tuple(POWERS[power] for power in pile[:turned]), len(pile) - turned)

    def _channels(self, seat: int | None) -> tuple[str, ...]:
        if seat is None:
            return ()
        say, sign, stare, nudge = self.engine.channels(seat)
        return tuple(compress(_CHANNELS, (say, sign, sign, stare, nudge)))

    def _sheet(self) -> ScoreSheet | None:
        if self.engine.phase <= Phase.RUNNING:
            return None
        progress = Progress(*self.engine.progress())
        laid = [tile[0] for tile in self.engine.tiles()]
        return ScoreSheet(
            scenario=self.config.scenario.number,
            tiles=_ids(sorted([*laid, *b"".join(self.engine.deck())])),
            players=self.config.players,
            won=progress.phase == Phase.ESCAPED,
            flips=progress.flips,
            time_ms=progress.ended_ms - progress.started_ms,
            heroes_out=self.engine.out.bit_count(),
            stolen=progress.stolen,
            tiles_laid=len(laid) - len(self.config.start_tiles),
        )


def _ids(numbers: Iterable[int]) -> tuple[str, ...]:
    return tuple([TILE_IDS[number] for number in numbers])
