"""Replays a match's actions with one of them replaced, or under another rules version."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matchlog.core.errors import InputError
from matchlog.core.game import AnyGame
from matchlog.core.wording import coded
from matchlog.log.history import History, cause_of, difference
from matchlog.log.match import Match, parse_action
from matchlog.log.record import BrokenLog, Record
from matchlog.log.updates import reason_for
from matchlog.script.model import RESIGN
from matchlog.v1.log_pb2 import Action, Entry, Nothing, RerunStop
from matchlog.v1.match_pb2 import STAGE_OVER

_MOVES_THE_POSITION = frozenset({"add_time_ms", "take_back", "call_time", "result"})
_OVER_BY_THEN = coded("over-by-then")


@dataclass(frozen=True, slots=True)
class Divergence:
    """The first entry of the original log that has another outcome when it is replayed."""

    index: int
    reason: str
    """A fork stores it, so its English must not change."""


def line_from(history: History, index: int, replacement: str, end: int) -> list[Entry]:
    """The action at `index` with other text, then the later entries that affect the position."""
    first = cause_of(history.records[index].entry)
    if not first.HasField("action"):
        raise InputError(coded("not-replaceable", index=index))
    game = history.head.table.game
    parse_action(game, replacement)
    first.action.text = replacement
    later = (record.entry for record in history.records[index + 1 : end])
    return [
        first,
        *(
            cause_of(entry)
            for entry in later
            if _affects_position(entry) and not _is_chat(game, entry)
        ),
    ]


def _is_chat(game: AnyGame, entry: Entry) -> bool:
    """Chat is not replayed, because the organizer may have hidden it."""
    if not entry.HasField("action") or not any(effect.text for effect in entry.effects):
        return False
    action = parse_action(game, entry.action.text)
    return action is not RESIGN and game.is_chatter(action)


def _affects_position(entry: Entry) -> bool:
    accepted = entry.HasField("action") and not entry.HasField("refusal")
    return (
        accepted
        or entry.HasField("timed_out")
        or entry.ruling.WhichOneof("kind") in _MOVES_THE_POSITION
    )


def rerun(copied: Sequence[bytes], forked: Entry, line: Sequence[Entry]) -> list[Entry]:
    """The fork's new entries: each action of `line` at its own time, until one is refused."""
    trial = History.read(copied)
    causes: list[Entry] = []

    def append(cause: Entry) -> None:
        cause.wall_time_ms = forked.wall_time_ms
        causes.append(cause_of(cause))
        trial.commit(trial.propose(cause))

    append(cause_of(forked))
    divergence = None
    for original in line:
        for due in _time_outs(trial, original.match_time_ms):
            append(due)
        if original.HasField("timed_out"):
            continue
        step = Entry(match_time_ms=original.match_time_ms, actor=forked.actor)
        step.action.CopyFrom(Action(seat=original.action.seat, text=original.action.text))
        if reason := _why_unplayable(trial, original, step):
            if original is line[0]:
                raise InputError(coded("replacement-refused", cause=reason))
            divergence = Divergence(original.index, reason)
            break
        append(step)
        if trial.head.info.stage == STAGE_OVER:
            divergence = _ended_before(line, original)
            break
    if divergence:
        causes[0].forked.rerun_stop.CopyFrom(
            RerunStop(index=divergence.index, reason=divergence.reason)
        )
    return [*causes, _last_cause(trial.head, forked.wall_time_ms)]


def _time_outs(trial: History, until_ms: int) -> Iterator[Entry]:
    while trial.head.info.stage != STAGE_OVER:
        deadline_ms = trial.head.deadline_ms
        if deadline_ms is None or deadline_ms > until_ms:
            return
        entry = Entry(match_time_ms=deadline_ms)
        entry.timed_out.SetInParent()
        yield entry


def _why_unplayable(trial: History, original: Entry, step: Entry) -> str | None:
    if trial.head.info.stage == STAGE_OVER:
        return _OVER_BY_THEN
    if original.HasField("ruling"):
        return "an arbiter's ruling is not made again"
    match, judged = trial.head.copy(), cause_of(step)
    match.judge(judged, trial.at)
    if not judged.HasField("refusal"):
        return None
    match.commit(Record.encode(judged))
    return reason_for(match)


def _ended_before(line: Sequence[Entry], last: Entry) -> Divergence | None:
    rest = (entry.index for entry in line if entry.index > last.index)
    return next((Divergence(index, _OVER_BY_THEN) for index in rest), None)


def _last_cause(match: Match, wall_ms: int) -> Entry:
    entry = Entry(match_time_ms=match.last.entry.match_time_ms, wall_time_ms=wall_ms)
    if match.info.stage == STAGE_OVER and not match.info.private:
        entry.released.SetInParent()
    else:
        entry.handed_over.CopyFrom(Nothing())
    return entry


def divergence_under(history: History, rules_version: int) -> Divergence | None:
    """The first entry whose verdict, effects, result or deadline another rules version changes."""
    other = History()
    for record in history.records:
        entry = cause_of(record.entry)
        if entry.HasField("opened"):
            entry.opened.rules_version = rules_version
        try:
            other.commit(other.propose(entry))
        except BrokenLog as error:
            return Divergence(record.entry.index, error.problem)
        entry.position_hash = record.entry.position_hash  # A new encoding alone changes no outcome.
        if field := difference(record.entry, entry):
            return Divergence(record.entry.index, f"its {field} would differ")
    return None
