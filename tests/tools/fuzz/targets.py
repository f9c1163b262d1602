"""What is fuzzed. A target takes any bytes, and raises only if it has found a bug."""

import contextlib
import gzip
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

from google.protobuf.message import DecodeError

from matchlog.core import find_game, open_table
from matchlog.core.errors import InputError, NotationError
from matchlog.core.facts import Refusal
from matchlog.core.game import deal_from_seed
from matchlog.log.audit import audit
from matchlog.log.deal import commit
from matchlog.log.export import Export, parse_export
from matchlog.log.history import History, cause_of
from matchlog.log.record import BrokenLog
from matchlog.log.statements import trailer_for
from matchlog.script import parse_script, run_script
from matchlog.v1.log_pb2 import Entry
from tests.support.harness import ROOT
from tests.tools.fuzz.tournaments import BETWEEN_ENTRIES, SIGNER, read_tournament, tournament_seeds

TESTS = ROOT / "tests"
GAMES = ("volt", "magic-maze", "mine-map")

_SEED_ENTRIES = 24
_STEP_MS = 250


@dataclass(frozen=True)
class Target:
    run: Callable[[bytes], object]
    seeds: Callable[[], Iterator[bytes]]


def read_export(data):
    """Whatever is read is written the same again, but for its line ends."""
    with contextlib.suppress(BrokenLog, InputError):
        assert parse_export(data).to_bytes().splitlines() == data.rstrip(b"\r\n").splitlines()
        return audit(data)


def read_signed_again(data):
    """Takes causes for as long as the rules will have them, as a forger with the key would.

    The chain, the outcomes and the signatures are made to fit, so the audit must then pass.
    """
    history = History()
    with contextlib.suppress(BrokenLog, InputError):
        for entry in _causes(data):
            if not (entry.HasField("action") and history.find(entry)):
                history.commit(history.propose(entry))
    if not history:
        return None
    entries = [record.data for record in history.records]
    audited = audit(Export(entries, SIGNER.sign(trailer_for(history))).to_bytes())
    if position := audited.history.head.position:
        _look_at(position, audited.history.head.table)
    return audited


def _causes(data):
    seed = b""
    for part in data.split(BETWEEN_ENTRIES):
        try:
            entry = cause_of(Entry.FromString(part))
        except DecodeError:
            continue
        seed = seed or entry.opened.seed
        if (cause := entry.WhichOneof("cause")) in ("opened", "forked"):
            start = getattr(entry, cause)
            start.commitment.CopyFrom(commit(SIGNER, start.match_id, seed))
        yield entry


class _Nowhere:
    """A folder in which no name leads to a file, not even an absolute one."""

    def __truediv__(self, name):
        return TESTS / "tools/fuzz" / "nowhere" / name.lstrip("/")


def read_script(data):
    try:
        script = parse_script(data.decode(errors="replace"), _Nowhere())
    except InputError:
        return None
    run = run_script(script)
    _look_at(run.position, script.table)
    return run.report()


def play_notation(name, data):
    """The first line picks the table and the deal. Each other is a seat's byte and then a step:

    `#` and a byte for one of its legal actions, `!` for the clock's end, or any text to parse.
    """
    game = find_game(name)
    head, *lines = data.split(b"\n")
    players, variant, deal = head.ljust(3, b"\0")[:3]
    table = _table(name, game.players[players % len(game.players)], variant % _VARIANTS[name])
    if table is None:
        return 0
    position, _ = game.start(table, deal_from_seed(deal), {})
    now_ms = accepted = 0
    for line in filter(None, lines):
        seat, step = line[0] % table.players, line[1:]
        now_ms = (position.deadline_ms or now_ms) if step == b"!" else now_ms + _STEP_MS
        while position.deadline_ms is not None and position.deadline_ms <= now_ms:
            position.expire()
        if step.startswith(b"#") and (legal := position.legal(seat)):
            chosen = legal[int.from_bytes(step[1:3], "little") % len(legal)]
            assert _act(game, position, seat, str(chosen), now_ms), f"{chosen} is listed as legal"
            accepted += 1
        else:
            accepted += _act(game, position, seat, step.decode(errors="replace"), now_ms)
    _look_at(position, table)
    return accepted


def _act(game, position, seat, text, now_ms):
    try:
        action = game.parse(text)
    except NotationError:
        return False
    assert game.parse(str(action)) == action, "its notation reads back as another action"
    before = position.encode()
    outcome = position.act(seat, action, now_ms)
    if isinstance(outcome, Refusal):
        assert position.encode() == before, "a refusal changed the position"
        assert game.phrasebook.words(outcome)
        return False
    assert outcome, "an action has no effect"
    return True


def _look_at(position, table):
    assert position.copy().encode() == position.encode()
    position.view(None)
    for seat in range(table.players):
        position.view(seat)
        position.legal(seat)


_VARIANTS = {"volt": 1, "magic-maze": 17, "mine-map": 1}


@cache
def _table(name, players, variant):
    options = {"scenario": str(variant + 1)} if variant else {}
    with contextlib.suppress(InputError):
        return open_table(find_game(name), players, options)


def _openings():
    """The first entries of each recorded log."""
    for path in sorted((TESTS / "compatibility/logs").glob("*.matchlog.gz")):
        entries = parse_export(gzip.decompress(path.read_bytes())).entries[:_SEED_ENTRIES]
        yield [cause_of(Entry.FromString(data)) for data in entries]


def _signed_again_seeds():
    for entries in _openings():
        for entry in entries:  # Mutating these would be wasted, as they are written anew.
            entry.previous_hash = entry.salt = b""
            if entry.HasField("opened"):
                entry.opened.ClearField("commitment")
        yield BETWEEN_ENTRIES.join(entry.SerializeToString() for entry in entries)


def _export_seeds():
    return (read_signed_again(seed).export.to_bytes() for seed in _signed_again_seeds())


def _script_seeds():
    return (path.read_bytes() for path in sorted(TESTS.glob("libs/games/*/scripts/*.toml")))


def _notation_seeds(name):
    examples = [b"0" + text.encode() for text in find_game(name).notation]
    for variant in range(_VARIANTS[name]):
        for players in range(4):
            steps = [b"%d#%c" % (step % 8, 32 + step * 7 % 90) for step in range(20 * players)]
            yield b"\n".join([bytes([48 + players, 34 + variant, 48]), *steps, *examples, b"0!"])


TARGETS = {
    "export": Target(read_export, _export_seeds),
    "signed-again": Target(read_signed_again, _signed_again_seeds),
    "tournament": Target(read_tournament, tournament_seeds),
    "script": Target(read_script, _script_seeds),
    **{g: Target(partial(play_notation, g), partial(_notation_seeds, g)) for g in GAMES},
}
