"""Renders entries as updates for one audience. Live play and replay both use it.

An audience is a seat, or None for the spectators. An update is built up from what that audience may
see; nothing is ever taken out of a fuller one.
"""

from collections.abc import Iterator, Sequence

import msgspec

from matchlog.core.facts import Effect
from matchlog.core.game import AnyGame
from matchlog.core.phrases import seat_name
from matchlog.log.history import History
from matchlog.log.info import voided_of
from matchlog.log.match import HELD, LATE, NOT_STARTED, OVER, Match
from matchlog.log.order_causes import cause_name, cause_words, own_reason
from matchlog.log.record import load_effect, load_refusal
from matchlog.log.redactions import HIDDEN_TEXT, NO_REDACTIONS, Redactions
from matchlog.log.ruling_origin import ORGANIZER_ID, origin_of
from matchlog.v1.log_pb2 import RULING_ORIGIN_ARBITER, RULING_ORIGIN_TOURNAMENT_VOID
from matchlog.v1.match_pb2 import STAGE_PLAYING, Event, Update

_PLATFORM_REFUSALS = {
    NOT_STARTED.code: "the match has not started: a seat is still empty",
    LATE.code: "too late: the clock ran out, or the position was taken back, before this arrived",
    HELD.code: "an arbiter has paused the match",
    OVER.code: "the match is over",
}

_RULINGS = {
    "hold": "pauses the match",
    "resume": "lets the match go on",
    "add_time_ms": "adds {seconds} s to the clock",
    "take_back": "takes the match back to an earlier position",
    "substitute": "gives seat {seat} to a substitute",
    "call_time": "calls time",
    "result": "decides the result",
    "note": "makes a note",
    "show_boards": "lets the spectators see the board",
    "close_deal": "closes the deal",
    "appoint": "names the match's arbiters ({arbiters})",
}
_VOIDS = "declares that the match does not count"


class UpdateRenderer:
    """Renders a match's last entry for any audience. Shared events are worded only once."""

    def __init__(self, match: Match, redactions: Redactions = NO_REDACTIONS) -> None:
        self._match = match
        self._redactions = redactions
        self._names = redactions.names(match.info)
        self._kept_for = redactions.kept_for(match.info)
        self._effects = [load_effect(stored) for stored in match.last.entry.effects]
        if match.last.hash in redactions.entry_hashes:
            hide = msgspec.structs.replace
            self._effects = [hide(one, text=one.text and HIDDEN_TEXT) for one in self._effects]
        self._platform_events = [*_platform_events(match, redactions)]
        self._described: dict[int, Event] = {}

    def update(self, seat: int | None) -> Update:
        """What an audience knows after the entry, with the entry's events."""
        match = self._match
        info, game, position = match.info, match.table.game, match.position
        stage = info.stage
        update = Update(
            number=match.newest_update[seat],
            match_time_ms=match.last.entry.match_time_ms,
            stage=stage,
            held=info.held,
            held_by_tournament=info.held_by_tournament,
            calling_seats=info.calling_seats,
            names=self._names,
            kept_for=self._kept_for,
            events=self.events(seat),
            entry_hash=match.last.hash,
        )
        if result := match.result:
            update.result.CopyFrom(info.result)
            if voided := voided_of(info) or self._redactions.voided:
                update.voided.CopyFrom(voided)
            update.sheet_json = _json(result.sheet)
        if not position:
            return update
        if seat is None and self._redactions.boards_hidden:
            update.progress = position.percent_done
            return update
        view = position.view(seat)
        update.view_json = _json(view)
        if stage == STAGE_PLAYING:
            if (deadline_ms := position.deadline_ms) is not None:
                update.deadline_ms = deadline_ms
            if seat is not None and not info.held:
                add_legal = update.legal.add
                for action in position.legal(seat):
                    add_legal(action=str(action), words=game.explain(view, action))
        return update

    def events(self, seat: int | None) -> list[Event]:
        """What an audience may see of the entry, in words."""
        if seat not in self._match.notified:
            return []
        events = self._platform_events.copy()
        if seat is not None or not self._redactions.boards_hidden:
            for number, effect in enumerate(self._effects):
                if effect.visible_to(seat):
                    events.append(self._described.get(number) or self._describe(number))
        return events

    def _describe(self, number: int) -> Event:
        event = describe(self._match.table.game, self._effects[number], self._names)
        self._described[number] = event
        return event


def update_for(match: Match, seat: int | None, redactions: Redactions = NO_REDACTIONS) -> Update:
    return UpdateRenderer(match, redactions).update(seat)


def events_for(
    match: Match, seat: int | None, redactions: Redactions = NO_REDACTIONS
) -> list[Event]:
    return UpdateRenderer(match, redactions).events(seat)


def updates_after(
    history: History,
    seat: int | None,
    after: int,
    redactions: Redactions = NO_REDACTIONS,
    *,
    indexed: bool = False,
) -> Iterator[Update]:
    """An audience's updates after number `after`. `indexed` reveals hidden entries by its gaps."""
    for match in history.walk_updates(seat, after):
        update = update_for(match, seat, redactions)
        if indexed:
            update.index = match.last.entry.index
        yield update


def refusals_in(history: History, redactions: Redactions = NO_REDACTIONS) -> Iterator[Update]:
    """Every seat's refused actions, each as an update with no view."""
    for match in map(history.at, history.refused_entries):
        entry = match.last.entry
        yield Update(
            index=entry.index,
            match_time_ms=entry.match_time_ms,
            events=events_for(match, entry.action.seat, redactions),
            entry_hash=match.last.hash,
        )


def action_text(match: Match, redactions: Redactions) -> str:
    """The action in the match's last entry, unless the organizer has hidden it."""
    return (
        HIDDEN_TEXT if match.last.hash in redactions.entry_hashes else match.last.entry.action.text
    )


def describe(game: AnyGame, effect: Effect, names: Sequence[str]) -> Event:
    phrase = game.phrasebook.phrase(effect)
    return Event(
        code=effect.code,
        values_json=_json(game.phrasebook.values(effect)),
        words=game.phrasebook.words(effect, names),
        rule=phrase.rule,
        heading=phrase.heading,
    )


def reason_for(match: Match, redactions: Redactions = NO_REDACTIONS) -> str:
    """Why the match's last entry was refused."""
    refusal = load_refusal(match.last.entry.refusal)
    if refusal.code == HELD.code and match.info.held_by_tournament:
        return "the tournament has paused the match"
    if refusal.code in _PLATFORM_REFUSALS:
        return _PLATFORM_REFUSALS[refusal.code]
    return match.table.game.phrasebook.words(refusal, redactions.names(match.info))


def _refused(match: Match, redactions: Redactions) -> Event:
    entry, refusal = match.last.entry, load_refusal(match.last.entry.refusal)
    seat, reason = entry.action.seat, reason_for(match, redactions)
    action = action_text(match, redactions)
    own = refusal.code in _PLATFORM_REFUSALS
    return _event(
        "refused",
        f"{seat_name(seat, redactions.names(match.info))} is refused '{action}': {reason}",
        seat=seat,
        action=action,
        code=refusal.code,
        reason=reason,
        values={} if own else match.table.game.phrasebook.values(refusal),
    )


def _ruled(match: Match, redactions: Redactions) -> Event:
    entry, info = match.last.entry, match.info
    ruling = entry.ruling
    kind = ruling.WhichOneof("kind") or ""
    name = HIDDEN_TEXT if entry.actor in redactions.person_ids else ruling.name
    arbiters = [redactions.arbiter_name(info, one.person_id) for one in ruling.appoint.arbiters]
    details = {
        "seconds": ruling.add_time_ms // 1000,
        "seat": ruling.substitute.seat,
        "arbiters": arbiters,
    }
    voids = origin_of(entry) == RULING_ORIGIN_TOURNAMENT_VOID
    template = _VOIDS if voids else _RULINGS[kind]
    values = {key: value for key, value in details.items() if f"{{{key}}}" in template}
    if voids:
        values["voids"] = True
    if origin_of(entry) != RULING_ORIGIN_ARBITER:  # It is sent in the organizer's name.
        values["by_tournament"] = True
    elif entry.actor == ORGANIZER_ID:  # Their name is a title, which pages translate.
        values["by_organizer"] = True
    own = own_reason(ruling)
    own = HIDDEN_TEXT if own and match.last.hash in redactions.entry_hashes else own
    if cause := cause_name(ruling.cause):
        values |= {"cause": cause, "own_reason": own}
    reason = " ".join(filter(None, (cause_words(ruling.cause), own)))
    deed = template.format_map(details | {"arbiters": ", ".join(arbiters) or "none"})
    who = "the tournament" if "by_tournament" in values else name
    return _event("ruled", f"{who} {deed}: {reason}", kind=kind, name=name, reason=reason, **values)


def _platform_events(match: Match, redactions: Redactions) -> Iterator[Event]:
    entry = match.last.entry
    match entry.WhichOneof("cause"):
        case "opened":
            yield _event("opened", f"a match of {match.table.game.title} is open")
        case "joined":
            seat = entry.joined.seat
            name = redactions.names(match.info)[seat]
            yield _event("joined", f"{name} takes seat {seat}", seat=seat, name=name)
        case "dealt":
            yield _event("dealt", "every seat is taken, and the match starts")
        case "action" if entry.HasField("refusal"):
            yield _refused(match, redactions)
        case "paused":
            duration_ms = entry.paused.duration_ms
            words = f"after a server outage, the clock stood still for {duration_ms / 1000:.1f} s"
            yield _event("paused", words, duration_ms=duration_ms)
        case "inspected":
            name = redactions.arbiter_name(match.info, entry.actor)
            purpose = entry.inspected.purpose
            words = f"the arbiter {name} is shown the secrets ({purpose})"
            yield _event("inspected", words, name=name, purpose=purpose)
        case "called":
            seat = entry.called.seat
            yield _event(
                "called", f"{redactions.names(match.info)[seat]} calls the arbiter", seat=seat
            )
        case "ruling":
            yield _ruled(match, redactions)
        case "released":
            yield _event("released", "the log is released: anyone may now audit or fork it")
        case "forked":
            parent_id, at = entry.forked.parent_id, entry.index - 1
            words = f"forked from {parent_id} after entry {at}"
            fresh, rerun = bool(entry.forked.fresh_deal), entry.forked.rerun
            words += ", with the hidden order dealt afresh" * fresh
            words += "; what if the next action had been another?" * rerun
            yield _event("forked", words, parent_id=parent_id, at=at, fresh=fresh, rerun=rerun)
        case "handed_over":
            stop = match.info.rerun_stop
            cause = f" at its entry {stop.index}: {stop.reason}" if stop.reason else ""
            words = f"the parent's actions end{cause}"
            yield _event("handed-over", words, index=stop.index, reason=stop.reason)


def _event(name_of_code: str, words: str, /, **values: object) -> Event:
    return Event(code=f"match/{name_of_code}", values_json=_json(values), words=words)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
