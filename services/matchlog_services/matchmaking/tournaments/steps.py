"""Turns a request of the staff's into one of the library's commands."""

from collections.abc import Sequence
from functools import partial

from grpc import StatusCode

from matchlog.core.catalog import find_game, open_table, parse_options
from matchlog.core.errors import InputError
from matchlog.core.game import DEAL_BYTES
from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.log.names import new_name
from matchlog.runtime.auth.staff import ORGANIZER
from matchlog.runtime.errors import ServiceError, denied
from matchlog.runtime.workers.pacing import paced
from matchlog.tournament import Tournament
from matchlog.tournament.commands import directing, registration, results
from matchlog.tournament.commands.registration import Registration
from matchlog.tournament.rosters.known import known_players
from matchlog.tournament.settings import Settings, settle
from matchlog.v1.log_pb2 import Person, Result
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from matchlog.v1.tournament_pb2 import DirectTournamentRequest as Request
from matchlog_services.matchmaking.tournaments.log import Command
from matchlog_services.matchmaking.tournaments.people import People, check_may_play, player_of
from matchlog_services.matchmaking.tournaments.reconciler import Reconciler

MAX_BOT_PACE_MS = 60_000
MAX_RANK_ITEMS = 16

_ARBITERS_STEPS = frozenset(
    {
        "check_in",
        "forfeit",
        "correct",
        "announce",
        "retract",
        "pause",
        "add_time_ms",
        "add_table_time",
    }
)
_LATER: dict[int, results.Later] = {Request.LATER_KEEP: "keep", Request.LATER_REPLAY: "replay"}


def require_arbiters_step(request: Request) -> None:
    if request.WhichOneof("step") not in _ARBITERS_STEPS or request.correct.later:
        raise denied(coded("step-needs-organizer"))


async def hosted_settings(given: Settings, old: Settings, people: People) -> Settings:
    """Also checks what would otherwise fail only when the first table is opened."""
    given.DiscardUnknownFields()
    settings = settle(given)
    if settings.bot_pace_ms > MAX_BOT_PACE_MS:
        raise InputError(coded("bot-pace-limit", most=MAX_BOT_PACE_MS))
    game, options = find_game(settings.game), parse_options(settings.options_json)
    table = open_table(game, settings.table_size, options, settings.rules_version)
    game.start(table, bytes(DEAL_BYTES), {})
    del settings.arbiters[:]
    settings.arbiters.extend(await people.arbiters(given.arbiters, old.arbiters))
    return settings


async def prepare(
    request: Request, reconciler: Reconciler, people: People, caller_id: str
) -> Command:
    """Does what needs I/O first, since a command may be run again on a newer state."""
    log, tournament = reconciler.log, reconciler.log.live
    match request.WhichOneof("step"):
        case "configure":
            revoked = await people.revoked(tournament.settings.arbiters)
            settings = await hosted_settings(request.configure, tournament.settings, people)
            serving = [arbiter for arbiter in settings.arbiters if arbiter not in revoked]
            del settings.arbiters[:]
            settings.arbiters.extend(serving)
            return partial(_configure, settings=settings, revoked=revoked)
        case "register":
            return await _prepare_entry(request, tournament, people)
        case "link":
            return await _prepare_link(request, reconciler, people)
        case "rename":
            return await _prepare_renaming(request.rename, tournament, people)
        case "pair":
            return lambda newest: log.compute(caller_id, directing.pair, of=newest)
        case "correct":
            return lambda _: _correct(reconciler, request, caller_id)
    return partial(_decide, request=request)


def _decide(tournament: Tournament, request: Request) -> Entry | None:
    reason = request.reason
    match request.WhichOneof("step"):
        case "check_in":
            step = request.check_in
            return registration.check_in(tournament, step.players, step.present, step.randomness)
        case "join_team":
            return registration.join_team(
                tournament, request.join_team.player, request.join_team.team
            )
        case "draw_teams":
            return registration.draw_teams(tournament)
        case "set_status":
            change = request.set_status
            return registration.set_status(tournament, change.id, change.status, reason)
        case "swap":
            return directing.swap(tournament, request.swap.first, request.swap.second)
        case "start":
            start = request.start
            countdown_ms = start.countdown_ms if start.HasField("countdown_ms") else None
            return directing.start(tournament, start.randomness, countdown_ms)
        case "forfeit":
            forfeit = request.forfeit
            return directing.no_show(
                tournament, forfeit.table, forfeit.entrant, reason, forfeit.others
            )
        case "pause":
            return directing.pause(tournament, request.pause, reason)
        case "add_time_ms":
            return directing.add_time(tournament, request.add_time_ms, reason)
        case "add_table_time":
            _, table = tournament.table(request.add_table_time.table)
            return directing.add_time(
                tournament, request.add_table_time.added_ms, reason, table.key
            )
        case "remove":
            return registration.remove(tournament, request.remove.player)
        case "excuse":
            return registration.excuse(tournament, request.excuse.player, request.excuse.excused)
        case "retract":
            return directing.retract(tournament, request.retract.announcements)
        case "announce":
            return directing.announce(request.announce)
    raise InputError(coded("step-needed"))


def _configure(
    tournament: Tournament, settings: Settings, revoked: Sequence[Person]
) -> Entry | None:
    old, playing = tournament.settings, not all(round_.done for round_ in tournament.rounds)
    open_rounds = (round_ for round_ in tournament.rounds if not round_.done)
    tables = (table for round_ in open_rounds for table in round_.tables)
    stand_ins = {person.person_id for table in tables for person in table.stand_ins().values()}
    for arbiter in settings.arbiters:
        is_new_stand_in = arbiter.person_id in stand_ins and arbiter not in old.arbiters
        if is_new_stand_in or player_of(tournament, arbiter.person_id):
            raise InputError(coded("entrant-cannot-arbitrate", name=quote(arbiter.name)))
    if playing and settings.broadcast_delay_ms != old.broadcast_delay_ms:
        raise InputError(coded("delay-fixed-in-round"))
    dismissed = any(arbiter not in (*settings.arbiters, *revoked) for arbiter in old.arbiters)
    if playing and tournament.duplicate and dismissed:  # They could then enter, having seen it.
        raise InputError(coded("arbiters-fixed-in-deal"))
    return registration.configure(tournament, settings)


async def _prepare_entry(request: Request, tournament: Tournament, people: People) -> Command:
    given, holders = request.register.players, []

    def to_enter(tournament: Tournament) -> list[tuple[int, Registration]]:
        known = known_players(tournament, given) if request.only_new else [""] * len(given)
        return [(number, given[number]) for number, id_ in enumerate(known) if not id_]

    players = to_enter(tournament)
    async for number, player in paced(ORGANIZER.person_id, players):
        player.bot = False
        if player.house_bot:
            player.person_id, player.name = "", new_name(player.name, bot=True)
        elif player.person_id:
            person = (await people.known(player.person_id)).person
            player.name, player.bot = person.name, person.bot
        else:
            player.name = new_name(player.name)
            holders.append(
                people.card_holder(player.name, tournament.id, request.request_id, number)
            )
            player.person_id = holders[-1].person_id

    def enter(tournament: Tournament) -> Entry | None:
        still_new = {number for number, _ in to_enter(tournament)}  # Another tab may be quicker.
        new = [player for number, player in players if number in still_new]
        return register(tournament, new) if new or not given else None

    enter(tournament)  # A dry run, so that a refused roster enrols nobody.
    await people.enrol(holders)
    return enter


def register(tournament: Tournament, players: Sequence[Registration]) -> Entry:
    for player in players:
        check_may_play(tournament, player.person_id)
    return registration.register(tournament, players)


async def _prepare_link(request: Request, reconciler: Reconciler, people: People) -> Command:
    tournament = reconciler.log.live
    player = tournament.player(request.link.player)
    if request.link.person_id:
        person = (await people.known(request.link.person_id)).person
    else:
        person = people.card_holder(player.name, tournament.id, request.request_id)
    if player.house_bot or player.bot != person.bot:
        raise InputError(coded("stand-in-mismatch"))
    for _, table, match in tournament.matches():
        seen = reconciler.matches.watched.get(match.match_id) if match.live else None
        if seen and player.id in table.seats(match) and person.person_id in seen.inspectors:
            raise InputError(coded("inspector-cannot-play"))
    if not request.link.person_id and player.person_id != person.person_id:
        await people.enrol([person])
        await people.revoke_card(player.person_id)  # First, so that no crash can leave it valid.

    def link(tournament: Tournament) -> Entry | None:
        check_may_play(tournament, person.person_id)
        return registration.link(tournament, player.id, person.person_id)

    return link


async def _prepare_renaming(step: Entry.Renamed, tournament: Tournament, people: People) -> Command:
    """A card's holder gets the name too, as it is the one that their matches show."""
    entry = registration.rename(tournament, step.id, step.name)
    if entry and (player := tournament.players.get(step.id)):
        await people.rename_holder(player.person_id, entry.renamed.name)
    return partial(registration.rename, id_=step.id, name=step.name)


async def _correct(reconciler: Reconciler, request: Request, caller_id: str) -> Entry | None:
    log, step = reconciler.log, request.correct
    result = step.result if step.HasField("result") else None
    if result and (seats := len(log.live.match(step.match)[1].members)):
        result = _teams_result(result, seats)
    in_question = any(question.match == step.match for question in reconciler.questions.open())
    disputed = in_question or log.live.match(step.match)[2].called_at_ms is not None
    if result and not disputed and results.stands(log.live, step.match, result):
        return None
    try:
        later = _LATER.get(step.later)
        return await log.correction(caller_id, step.match, result, request.reason, later)
    except results.LaterPlayBegun as question:
        raise ServiceError(StatusCode.FAILED_PRECONDITION, str(question)) from None


def _teams_result(given: Result, seats: int) -> Result:
    """Expands a team's result to one place and score for each seat, as a match log needs."""
    if len(set(given.scores)) > 1:
        raise InputError(coded("team-scores-differ"))
    if len(given.rank) > MAX_RANK_ITEMS:
        raise InputError(coded("team-rank-too-long", most=MAX_RANK_ITEMS))
    scores = (given.scores[:1] or [0]) * seats
    return Result(places=[1] * seats, scores=scores, won=given.won, rank=given.rank)
