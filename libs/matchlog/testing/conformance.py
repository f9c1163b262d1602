"""What the platform relies on in a game, checked on matches of its own random bot."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any, ClassVar

import msgspec
import pytest
from rich.console import Console

from matchlog.core.catalog import find_game, open_table
from matchlog.core.errors import NotationError
from matchlog.core.facts import Refusal
from matchlog.core.game import AnyGame, AnyPosition, Sight, Table, deal_from_seed
from matchlog.core.selfplay import Step, self_play
from matchlog.log.audit import audit
from matchlog.log.deal import mix_deal
from matchlog.log.identifiers import derive_match_id, game_of
from matchlog.log.recorder import NO_RANDOMNESS, Recorder
from matchlog.log.transcript import to_script
from matchlog.log.updates import updates_after
from matchlog.script import parse_script, run_script

MAX_STEPS = 250
"""Of each match. Longer ones are cut short, and one test plays matches to their end."""
SAMPLED_POSITIONS = 20


@dataclass(frozen=True)
class SampleMatch:
    """A match of random bots. `positions[0]` is the set-up; `positions[n + 1]` follows step n."""

    table: Table[Any]
    seed: bytes
    steps: Sequence[Step]
    positions: Sequence[AnyPosition]

    @property
    def audiences(self) -> list[int | None]:
        return [*range(self.table.players), None]

    def samples(self) -> Iterator[tuple[AnyPosition, int]]:
        """Copies of positions from all over the match, each with its match time."""
        stride = max(1, len(self.steps) // SAMPLED_POSITIONS)
        for index in [*range(0, len(self.steps), stride), len(self.steps)]:
            yield self.positions[index].copy(), self.steps[index - 1].now_ms if index else 0

    def record(self, steps: Sequence[Step]) -> Recorder:
        recorder = Recorder(self.table, self.seed)
        for step in steps:
            if step.seat is None:
                recorder.wait(step.now_ms)
            else:
                recorder.act(step.seat, str(step.action), step.now_ms)
        return recorder


def play(table: Table[Any], number: int, max_steps: int | None = MAX_STEPS) -> SampleMatch:
    seed = deal_from_seed(number)
    position, _ = table.game.start(table, mix_deal(seed, [NO_RANDOMNESS] * table.players), {})
    bots = [table.game.bot("random", number * 100 + seat) for seat in range(table.players)]
    steps, positions = [], [position.copy()]
    # Every third match is slow enough for clocks to run out.
    pace_ms = 25_000 if number % 3 == 2 else 700
    for step in islice(self_play(table, position, bots, pace_ms), max_steps):
        steps.append(step)
        positions.append(position.copy())
    return SampleMatch(table, seed, steps, positions)


class GameConformance:
    """Subclass it under a name that starts with `Test`, and set the two attributes."""

    game_name: ClassVar[str]
    tables: ClassVar[Sequence[tuple[int, Mapping[str, Any]]]]
    """Numbers of players with options: three matches are played at each."""

    @pytest.fixture
    def game(self) -> AnyGame:
        return find_game(self.game_name)

    @pytest.fixture(scope="class")
    @classmethod
    def matches(cls) -> list[SampleMatch]:
        game = find_game(cls.game_name)
        tables = [open_table(game, players, options) for players, options in cls.tables]
        return [play(table, 3 * index + n) for index, table in enumerate(tables) for n in range(3)]

    def test_it_describes_itself(self, game: AnyGame, matches: list[SampleMatch]) -> None:
        assert game_of(derive_match_id(game.name, "", "")) == game.name
        assert game.title
        assert game.notation
        assert game.default_players in game.players
        assert game.bot_levels[0] == "random"
        for match in matches:
            table = match.table
            assert isinstance(match.positions[0].view(None), game.view_type)
            assert game.settle(table.options, table.players) == table.options

    def test_the_same_seed_gives_the_same_match(self, matches: list[SampleMatch]) -> None:
        for match in matches:
            again = play(match.table, int.from_bytes(match.seed))
            assert again.steps == match.steps
            assert [at.encode() for at in again.positions] == [
                at.encode() for at in match.positions
            ]

    def test_matches_end_with_a_result(self, matches: list[SampleMatch]) -> None:
        for match in matches[::3]:
            end = play(match.table, 0, max_steps=None).positions[-1]
            assert end.result is not None
            assert len(end.result.places) == len(end.result.scores) == match.table.players
            assert (end.result.won is not None) == match.table.game.cooperative
            assert end.deadline_ms is None
            assert all(0 <= at.percent_done <= 100 for at in (*match.positions, end))

    def test_every_listed_action_is_accepted(self, matches: list[SampleMatch]) -> None:
        for match in matches:
            for position, now_ms in match.samples():
                before = position.encode()
                for seat in range(match.table.players):
                    for action in position.legal(seat):
                        outcome = position.copy().act(seat, action, now_ms)
                        assert not isinstance(outcome, Refusal), f"{action}: {outcome}"
                        assert outcome, f"{action} has no effect"
                assert position.encode() == before, "a copy shares state with its original"

    def test_a_refusal_changes_nothing(self, game: AnyGame, matches: list[SampleMatch]) -> None:
        random, refused = Random(0), 0
        for match in matches:
            actions = [step.action for step in match.steps if step.seat is not None]
            for position, now_ms in match.samples():
                for action in random.sample(actions, min(10, len(actions))):
                    trial = position.copy()
                    outcome = trial.act(random.randrange(match.table.players), action, now_ms)
                    if isinstance(outcome, Refusal):
                        refused += 1
                        assert trial.encode() == position.encode()
                        assert trial.state() == position.state()
                        assert game.phrasebook.words(outcome)
        assert refused, "no action was refused, so nothing was checked"

    def test_notation_round_trips(self, game: AnyGame, matches: list[SampleMatch]) -> None:
        for match in matches:
            for position, _ in match.samples():
                for seat in range(match.table.players):
                    for action in position.legal(seat):
                        text = str(action)
                        assert game.parse(text) == action
                        assert game.parse(f" {text.upper().replace(' ', '  ')} ") == action
            for step in match.steps:
                assert step.seat is None or game.parse(str(step.action)) == step.action

    def test_mangled_notation_is_an_error_or_a_verdict(
        self, game: AnyGame, matches: list[SampleMatch]
    ) -> None:
        random = Random(0)
        junk = ["", "-1", "0", "255", "256", "65536", "9" * 30, "²", "x", ",", "\x1b[2J", "\0"]
        for match in matches:
            for step, position in zip(match.steps, match.positions, strict=False):
                if step.seat is None:
                    continue
                words = str(step.action).replace(",", " , ").split()
                words[random.randrange(len(words))] = random.choice(junk)
                try:
                    action = game.parse(" ".join(words).replace(" , ", ","))
                except NotationError as error:
                    assert str(error).isprintable()  # noqa: PT017
                    continue
                outcome = position.copy().act(step.seat, action, step.now_ms)
                for fact in [outcome] if isinstance(outcome, Refusal) else outcome:
                    assert game.phrasebook.words(fact).isprintable()

    def test_views_survive_json_and_can_be_drawn(
        self, game: AnyGame, matches: list[SampleMatch]
    ) -> None:
        for match in matches:
            for position, _ in islice(match.samples(), 0, None, 5):
                for seat in match.audiences:
                    view = position.view(seat)
                    assert msgspec.json.decode(msgspec.json.encode(view), type=type(view)) == view
                page = io.StringIO()
                names = ["[/bold]"] * match.table.players  # Read as markup, this would raise.
                Console(file=page, width=80).print(game.draw(view, names), markup=False)
                assert page.getvalue().strip()

    def test_hidden_chance_changes_nothing_that_is_shown(self, matches: list[SampleMatch]) -> None:
        for match in matches:
            for number, (position, _) in enumerate(match.samples()):
                other = position.copy()
                other.redeal(deal_from_seed(number))
                assert _shown(other, match.audiences) == _shown(position, match.audiences)

    def test_a_sample_agrees_with_its_view(self, game: AnyGame, matches: list[SampleMatch]) -> None:
        for match in matches:
            for number, (position, _) in enumerate(match.samples()):
                for seat in match.audiences:
                    sample = game.sample(match.table, position.view(seat), deal_from_seed(number))
                    assert _shown(sample, [seat]) == _shown(position, [seat])

    def test_a_secret_action_shows_others_nothing(self, matches: list[SampleMatch]) -> None:
        for match in matches:
            for index, step in enumerate(match.steps):
                before, after = match.positions[index : index + 2]
                blind = [seat for seat in match.audiences if _is_hidden(step, seat)]
                assert _shown(after, blind) == _shown(before, blind)

    def test_drafts_and_refusals_change_no_byte_for_others(
        self, matches: list[SampleMatch]
    ) -> None:
        added = 0
        for match in matches:
            noisy = _with_noise(match, seat=0)
            added += len(noisy) - len(match.steps)
            plain_log, noisy_log = match.record(match.steps), match.record(noisy)
            for seat in match.audiences[1:]:
                assert _sent(noisy_log, seat) == _sent(plain_log, seat)
        assert added, "seat 0 had nothing to add, so nothing was checked"

    def test_the_log_passes_its_audit_and_makes_a_script(self, matches: list[SampleMatch]) -> None:
        for match in matches:
            history = audit(match.record(match.steps).export().to_bytes()).history
            run = run_script(parse_script(to_script(history).to_toml()))
            assert run.position.encode() == match.positions[-1].encode()

    def test_resigning_and_calling_time_work_at_any_point(
        self, game: AnyGame, matches: list[SampleMatch]
    ) -> None:
        for match in matches:
            for position, now_ms in match.samples():
                if position.result is not None:
                    continue
                called = position.copy()
                effects = list(called.call_time(now_ms))
                for seat in range(match.table.players):
                    if position.result is None:
                        outcome = position.resign(seat, now_ms)
                        assert not isinstance(outcome, Refusal)
                        effects += outcome
                for ended in called, position:
                    assert ended.result is not None
                    assert ended.deadline_ms is None
                assert all(game.phrasebook.words(effect) for effect in effects)

    def test_deadlines_lie_ahead_and_can_be_shifted(self, matches: list[SampleMatch]) -> None:
        for match in matches:
            for position, now_ms in match.samples():
                if (deadline_ms := position.deadline_ms) is not None:
                    assert deadline_ms > now_ms
                    position.shift_deadline(1234)
                    assert position.deadline_ms == deadline_ms + 1234
                    assert position.expire()
                    assert (position.deadline_ms or 1 << 62) > deadline_ms + 1234

    def test_every_bot_chooses_an_accepted_action(
        self, game: AnyGame, matches: list[SampleMatch]
    ) -> None:
        for match in matches[::3]:
            for position, now_ms in islice(match.samples(), 0, None, 7):
                seat = max(range(match.table.players), key=lambda at: len(position.legal(at)))
                sight = Sight(match.table, seat, position.view(seat), position.legal(seat), now_ms)
                for level in game.bot_levels[1:] if sight.legal else ():
                    action = game.bot(level, 1)(sight)
                    assert action == game.bot(level, 1)(sight)
                    if action is not None:
                        assert not isinstance(position.copy().act(seat, action, now_ms), Refusal)


def _shown(position: AnyPosition, audiences: Sequence[int | None]) -> list[object]:
    return [
        (position.view(seat), position.deadline_ms, seat is None or list(position.legal(seat)))
        for seat in audiences
    ]


def _is_hidden(step: Step, seat: int | None) -> bool:
    if step.seat in (None, seat):
        return False
    return isinstance(step.outcome, Refusal) or not any(
        effect.visible_to(seat) for effect in step.outcome
    )


def _with_noise(match: SampleMatch, seat: int) -> list[Step]:
    """The same match, with more actions by one seat that are refused or that it then overrides."""
    random = Random(0)
    actions = [step.action for step in match.steps if step.seat is not None]
    noisy = []
    for step, position in zip(match.steps, match.positions, strict=False):
        for action in random.sample(actions, min(3, len(actions))) if step.seat is not None else ():
            trial = position.copy()
            noise = Step(step.now_ms, seat, action, trial.act(seat, action, step.now_ms))
            if step.seat is not None and all(_is_hidden(noise, at) for at in match.audiences[1:]):
                trial.act(step.seat, step.action, step.now_ms)
                expected = position.copy()
                expected.act(step.seat, step.action, step.now_ms)
                if trial.encode() == expected.encode():
                    noisy.append(noise)
        noisy.append(step)
    return noisy


def _sent(recorder: Recorder, seat: int | None) -> list[bytes]:
    updates = list(updates_after(recorder.history, seat, 0))
    for update in updates:
        update.ClearField("entry_hash")
    return [update.SerializeToString() for update in updates]
