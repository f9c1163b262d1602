"""The commands that set a tournament up on a server, and those that look at one."""

from argparse import Namespace
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass

import msgspec

from matchlog.client import Client, Identity
from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.log.export import SUFFIX
from matchlog.log.names import new_name
from matchlog.tournament.reports.encoding import to_data
from matchlog.tournament.reports.schema import Notice, Report
from matchlog.tournament.settings import Settings
from matchlog.v1.tournament_pb2 import PlayerCard, TournamentView
from matchlog_services.cli.files import save
from matchlog_services.cli.inputs import connect, site_url
from matchlog_services.cli.terminal import print_json, say
from matchlog_services.cli.tournaments.printing import (
    duration,
    labels_of,
    notice_words,
    print_round,
    print_sheet,
    print_standings,
    warn,
)
from matchlog_services.cli.tournaments.reading import export_format, find_entrant, read_settings
from matchlog_services.cli.tournaments.roster import enter_players
from matchlog_services.cli.tournaments.steps import take_steps
from matchlog_services.cli.tournaments.tables import print_reminders, print_tables, table_rows

_NEXT_STEPS = {
    "enter": "Next: `add` players or `check-in`, since {obstacle}.",
    "pair": "Next: `pair` the round.",
    "start": "Next: `swap` anyone who should move, and `start` the round.",
    "wait": "The round is in play; `tables` shows it.",
    "done": "The tournament is over.",
}


@dataclass
class CommandContext:
    """The client, the arguments and the tournament with which a command works."""

    client: Client
    arguments: Namespace
    view: TournamentView

    @property
    def id(self) -> str:
        return self.view.tournament_id

    @property
    def event(self) -> Report:
        return msgspec.json.decode(self.view.report_json, type=Report)

    async def site(self) -> str:
        return await site_url(self.client, self.arguments)


async def run(arguments: Namespace) -> None:
    settings = read_settings(arguments) if arguments.action == "create" else None
    async with connect(arguments) as client:
        if settings is not None:
            await _create(client, arguments, settings)
        elif arguments.action == "list":
            await _list(client, arguments)
        else:
            as_public = getattr(arguments, "public", False)
            view = await client.tournaments.get(arguments.tournament, as_public=as_public)
            await _ACTIONS.get(arguments.action, _step)(CommandContext(client, arguments, view))


async def _create(client: Client, arguments: Namespace, settings: Settings) -> None:
    invited = await _invite_arbiters(client, arguments, settings)
    view = await client.tournaments.create(settings)
    await _print_links(CommandContext(client, arguments, view), invited)


async def _configure(context: CommandContext) -> None:
    client, arguments = context.client, context.arguments
    settings = read_settings(arguments, context.view.settings)
    for name in arguments.dismiss:
        if not (found := [one for one in settings.arbiters if one.name == name]):
            raise InputError(f"{quote(name)} is not one of this tournament's arbiters")
        settings.arbiters.remove(found[0])
    invited = await _invite_arbiters(client, arguments, settings)
    context.view = await client.tournaments.direct(context.id, configure=settings)
    await _print_links(context, invited)


async def _invite_arbiters(
    client: Client, arguments: Namespace, settings: Settings
) -> list[Identity]:
    names = [new_name(name, arbiter=True) for name in arguments.arbiter]
    invited = [await client.invite_arbiter(name) for name in names]
    for arbiter in invited:
        settings.arbiters.add(person_id=arbiter.person_id)
    return invited


async def _print_links(context: CommandContext, invited: Sequence[Identity] = ()) -> None:
    site, event, code = await context.site(), context.event, context.view.sign_up_code
    page = f"{site}/t/{context.id}"
    links = {"public": page, "projector": f"{page}/projector"}
    if code:
        links |= {
            "organizer": f"{page}/run",
            "cards": f"{page}/cards",
            "sign-up": f"{page}/join#{code}",
        }
    if context.arguments.json:
        arbiters = [{"name": arbiter.name, "token": arbiter.token} for arbiter in invited]
        print_json(
            {"id": context.id, "links": links, "arbiters": arbiters, "warnings": event.warnings}
        )
        return
    say(f"{event.name} ({event.format}) has the id {context.id}.", "bold")
    for purpose, link in links.items():
        say(f"  {purpose:<10} {link}")
    for arbiter in invited:
        say(f"The arbiter {arbiter.name} opens {site}/login?to=/t/{context.id}/run#{arbiter.token}")
    warn(event.warnings)


async def _list(client: Client, arguments: Namespace) -> None:
    keys = ("id", "name", "game", "format", "players", "rounds", "finished")
    rows = [
        (one.tournament_id, one.name, one.game, one.format, one.players, one.rounds, one.finished)
        for one in await client.tournaments.list()
    ]
    _print_rows(arguments, keys, rows, "There is no tournament yet.")


async def _add(context: CommandContext) -> None:
    context.view = await enter_players(context.client, context.id, context.event, context.arguments)
    _print_next_step(context)


async def _step(context: CommandContext) -> None:
    arguments, before = context.arguments, context.event
    context.view = await take_steps(context.client, before, arguments)
    event = context.event
    if not arguments.json and arguments.action in ("pair", "swap", "start"):
        print_round(event, event.proposal or event.rounds[-1])
    if not arguments.json and arguments.action == "correct" and event.notices == before.notices:
        say("That is the result already, so nothing was changed or logged.", "yellow")
    _print_next_step(context)


async def _replace(context: CommandContext) -> None:
    arguments, event = context.arguments, context.event
    player = find_entrant(event.players, arguments.who)
    sitting_at = [
        row.table
        for row in table_rows(event, context.view)
        if not row.over and player.label in set(row.players) - {*row.absent, *row.stand_ins}
    ]
    context.view = await take_steps(context.client, event, arguments)
    if not arguments.json:
        if arguments.person:
            say(f"That person plays as {player.label} from now on, and nobody else does.")
        else:
            cards = await context.client.tournaments.cards(context.id)
            [card] = [one for one in cards if one.player == player.id]
            say(f"{player.label} has a new card, and any old one has stopped working:")
            say(_card_line(await context.site(), context.id, card))
        for table in sitting_at:
            say(f"Table {table} has lost its player, and waits until the seat is taken.", "yellow")
    _print_next_step(context)


async def _show(context: CommandContext) -> None:
    event = context.event
    if not context.arguments.json:
        say(f"{event.name}: {event.format}, {len(event.players)} players", "bold")
        for round_ in filter(None, (*event.rounds, event.proposal)):
            print_round(event, round_)
        print_standings(event)
        for notice in event.notices:
            say(_notice_line(notice))
        if event.estimate_ms:
            say(f"About {max(1, round(event.estimate_ms / 60_000))} min of play are left.")
    _print_next_step(context)


def _notice_line(notice: Notice) -> str:
    by = f"{notice.by}: " if notice.by else ""
    remark = f"(announcement {notice.index})" if notice.kind == "announced" else notice.reason
    return f"{by}{notice_words(notice)} {remark}".rstrip()


def _print_next_step(context: CommandContext) -> None:
    if context.arguments.json:
        print_json(to_data(context.event))
    elif context.view.staff:
        event = context.event
        warn(event.warnings)
        print_reminders(event, context.view)
        if event.discarded:
            say(event.discarded, "yellow")
        say(_next_step(event, context.view.now_ms))


def _next_step(event: Report, now_ms: int) -> str:
    if event.paused_at_ms is not None and event.next_step != "done":
        return "All tables are paused. Next: `resume`."
    if event.proposal and event.proposal.left_out:
        names = ", ".join(map(labels_of(event).__getitem__, event.proposal.left_out))
        return f"Next: `pair` again to include {names}, or `start` without them."
    if event.next_step == "wait" and (wait_ms := event.rounds[-1].starts_at_ms - now_ms) > 0:
        return f"Play begins in {duration(wait_ms)}; `tables` shows who is seated."
    return _NEXT_STEPS[event.next_step].format(obstacle=event.obstacle)


async def _players(context: CommandContext) -> None:
    event = context.event
    labels = labels_of(event)
    keys = ("id", "name", "external_id", "team", "checked_in", "status", "requested_bye")
    rows = [
        (
            p.id,
            p.label,
            p.external_id or None,
            labels.get(p.team),
            p.checked_in,
            p.status,
            p.excused,
        )
        for p in event.players
    ]
    _print_rows(context.arguments, keys, rows, "Nobody has entered yet.")


async def _cards(context: CommandContext) -> None:
    site, cards = await context.site(), await context.client.tournaments.cards(context.id)
    if context.arguments.json:
        keys = ("id", "name", "token", "external_id")
        rows = [(card.player, card.label, card.token, card.external_id or None) for card in cards]
        print_json([dict(zip(keys, row, strict=True)) for row in rows])
        return
    for card in cards:
        say(_card_line(site, context.id, card))
    say(f"To print them as QR codes, open {site}/t/{context.id}/cards", "dim")


def _card_line(site: str, tournament_id: str, card: PlayerCard) -> str:
    link = f"{site}/login?to=/t/{tournament_id}/me#{card.token}"
    return f"{link}  {card.label}  {card.external_id}".rstrip()


async def _tables(context: CommandContext) -> None:
    event, view = context.event, context.view
    if not view.staff:
        raise InputError("only the organizer and the tournament's arbiters see the live tables")
    if context.arguments.json:
        print_json([asdict(row) for row in table_rows(event, view)])
    else:
        print_tables(table_rows(event, view), view.now_ms)
        print_reminders(event, view)
        if event.paused_at_ms is not None:
            say(_next_step(event, view.now_ms), "yellow")


async def _export(context: CommandContext) -> None:
    arguments, tournaments = context.arguments, context.client.tournaments
    path, file_format = arguments.file, export_format(arguments.file, SUFFIX)
    if f".{file_format}" != SUFFIX:
        save(path, await tournaments.export(context.id, file_format, as_public=arguments.public))
    elif arguments.public:
        raise InputError(f"a {SUFFIX} file is the whole signed record: leave out --public")
    else:
        save(path, await tournaments.export_log(context.id))
    if arguments.json:
        print_json({"file": str(path)})
    else:
        say(f"Saved {path}.")


def _print_rows(
    arguments: Namespace, keys: Sequence[str], rows: Sequence[Sequence[object]], if_none: str
) -> None:
    if arguments.json:
        print_json([dict(zip(keys, row, strict=True)) for row in rows])
    elif rows:
        header = [key.replace("_", " ").capitalize() for key in keys]
        columns = zip(header, *rows, strict=True)
        used = [column for column in columns if any(cell is not None for cell in column[1:])]
        print_sheet([[*map(_in_words, row)] for row in zip(*used, strict=True)])
    else:
        say(if_none)


def _in_words(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value


_ACTIONS: dict[str, Callable[[CommandContext], Awaitable[None]]] = {
    "configure": _configure,
    "links": _print_links,
    "add": _add,
    "replace": _replace,
    "show": _show,
    "players": _players,
    "cards": _cards,
    "tables": _tables,
    "export": _export,
}
