"""A tournament's export, from a real server, and what an operator with its key could make of it."""

import asyncio
import json
from dataclasses import dataclass

import pytest
from grpc import StatusCode

from matchlog.client import ServerError
from matchlog.log.audit import audit_export
from matchlog.log.deal import commit
from matchlog.log.export import Export
from matchlog.log.history import History, cause_of
from matchlog.log.record import BrokenLog
from matchlog.log.signing import sha256, verify
from matchlog.log.statements import trailer_for
from matchlog.tournament.archive import Archive, parse_archive, sign_archive
from matchlog.tournament.audit import audit_tournament
from matchlog.v1.log_pb2 import Commitment
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry
from tests.services.matchmaking.tournaments.drivers import (
    hosted,
    matches_of,
    people,
    teams_of_bots,
    until,
)


@dataclass
class Exported:
    data: bytes
    report: dict
    """The server's own."""
    receipts: str = ""


async def exported(event):
    async def attempt():
        try:
            return await event.organizer.tournaments.export_log(event.id)
        except ServerError as error:
            if error.code != StatusCode.FAILED_PRECONDITION:
                raise

    return Exported(await until(attempt, "the export"), await event.report())


async def play_swiss(platform):
    """Two rounds, with a card that is replaced, a correction and a forfeit."""
    async with hosted(platform, people("Ada", "Bo", "Cy", "Di"), rounds=2) as event:
        first, second = await event.open_round()
        winner, loser = await event.seat_all(first)
        await loser.resign()
        receipts = winner.evidence("Well played")
        await event.win(second, second.players[0])
        await event.round_over()
        await event.direct(link={"player": "p1"})
        await event.direct("Swapped", correct={"match": second.match, "result": {"places": [2, 1]}})
        first, second = await event.open_round()
        await event.win(first, first.players[0])
        table = second.match.rpartition("-")[0]
        await event.direct(forfeit={"table": table, "entrant": second.players[0]})
        done = await exported(event)
        done.receipts = receipts
        return done


async def play_duplicate(platform):
    players = teams_of_bots({"Ants": 2, "Bees": 2})
    async with hosted(platform, players, "magic-maze", rounds=1) as event:
        view = await event.client().tournaments.get(event.id)
        promised = verify(view.commitment, Commitment)
        assert promised.seed_hash.hex() == json.loads(view.report_json)["seed_hash"]
        await event.play_out()
        done = await exported(event)
        assert promised.seed_hash.hex() == done.report["seed_hash"]
        assert (await exported(event)).data == done.data

        await event.configure(rounds=2)
        with pytest.raises(ServerError, match="has given the seed away"):
            await event.direct(pair={})
        return done


@pytest.fixture(scope="module")
def swiss(platform):
    return asyncio.run(play_swiss(platform))


@pytest.fixture(scope="module")
def duplicate(platform):
    return asyncio.run(play_duplicate(platform))


class Forgery:
    """An export taken apart. `problem` mends every chain, signs all again, and audits it."""

    def __init__(self, platform, honest):
        archive = parse_archive(honest.data)
        self.signer = platform.signer
        self.entries = [Entry.FromString(data) for data in archive.log.entries]
        self.matches = list(archive.matches)

    def having(self, cause):
        return [entry for entry in self.entries if entry.HasField(cause)]

    def openings(self):
        return [entry.progressed for entry in self.entries if entry.progressed.match_id]

    def rewrite_match(self, number, change):
        """The match stays sound by itself."""
        records = audit_export(self.matches[number]).history.records
        entries, history = [cause_of(record.entry) for record in records], History()
        change(entries)
        for entry in entries:
            history.commit(history.propose(entry))
        stored = [record.data for record in history.records]
        self.matches[number] = Export(stored, self.signer.sign(trailer_for(history)))
        audit_export(self.matches[number])

    def to_bytes(self):
        chain = []
        for index, entry in enumerate(self.entries):
            entry.index, entry.previous_hash = index, sha256(chain[-1]) if chain else b""
            chain.append(entry.SerializeToString())
        return sign_archive(self.signer, chain, self.matches).to_bytes()

    def problem(self):
        return problem(self.to_bytes())


@pytest.fixture
def forgery(platform, swiss):
    return Forgery(platform, swiss)


def problem(data):
    with pytest.raises(BrokenLog) as caught:
        audit_tournament(data)
    return str(caught.value)


@pytest.mark.parametrize("kind", ["swiss", "duplicate"])
def test_the_audit_gives_the_servers_standings(kind, request, platform, tmp_path):
    honest, path = request.getfixturevalue(kind), tmp_path / "event.matchlog"
    path.write_bytes(honest.data.replace(b"\n", b"\r\n"))
    flags = ["--seed-hash", honest.report["seed_hash"], "--json"]
    told = json.loads(platform.run("audit", path, *flags).stdout)
    assert told["passed"]
    assert told["tournament"]["standings"] == honest.report["standings"]
    assert told["matches"] == [match["match_id"] for match in matches_of(honest.report)]
    assert Forgery(platform, honest).to_bytes() == honest.data


def test_the_commands_save_it_and_tell_the_rulings_and_standings(platform, swiss, tmp_path):
    path, receipts = tmp_path / "event.matchlog", tmp_path / "ada.json"
    receipts.write_text(swiss.receipts)
    platform.run("tournament", "export", swiss.report["id"], path)
    told = platform.run("audit", path, "--receipts", receipts).stdout
    for words in ("PASSED", "its 4 matches", "Well played", "Swapped", "forfeits", "Standings"):
        assert words in told
    for flag, words in (("--key", "did not name"), ("--seed-hash", "not the one named")):
        refused = platform.run("audit", path, flag, "0" * 64)
        assert (refused.returncode, words in refused.stdout) == (1, True)


async def test_it_is_refused_to_others_and_while_anything_is_sealed(platform):
    async with hosted(
        platform, people("Ada", "Bo"), rounds=1, broadcast_delay_ms=3_600_000
    ) as event:
        [table] = await event.open_round()
        with pytest.raises(ServerError, match="not over"):
            await event.organizer.tournaments.export_log(event.id)
        await event.win(table, "p1")
        assert (await event.round_over())["next_step"] == "done"
        with pytest.raises(ServerError, match=f"{table.info.match_id} is still sealed"):
            await event.organizer.tournaments.export_log(event.id)
        with pytest.raises(ServerError, match="needs the organizer's token"):
            await (await event.card_holder("p1")).tournaments.export_log(event.id)


def test_without_the_key_no_match_can_be_dropped_added_or_cut_short(swiss, duplicate):
    archive, other = parse_archive(swiss.data), parse_archive(duplicate.data).matches[0]
    log, (*kept, last) = archive.log, archive.matches
    assert "is missing" in problem(Archive(log, kept).to_bytes())
    assert "is missing" in problem(Archive(log, [*kept, other]).to_bytes())
    assert "one of no table" in problem(Archive(log, [*kept, last, other]).to_bytes())
    assert "twice" in problem(Archive(log, [*kept, last, last]).to_bytes())
    assert "match number 4: the trailer is cut off" in problem(swiss.data[:-30])


def test_without_the_key_no_entry_can_be_changed(swiss):
    archive = parse_archive(swiss.data)
    entries = [data.replace(b"Ada", b"Eve") for data in archive.log.entries]
    changed = Archive(Export(entries, archive.log.trailer), archive.matches)
    assert problem(changed.to_bytes()) == "entry 1: it is not the entry that the server signed"


def test_a_changed_result(forgery):
    forgery.having("reported")[0].reported.result.places.reverse()
    assert "did not end as the tournament's log reports" in forgery.problem()


def test_a_changed_correction(forgery):
    forgery.having("corrected")[0].corrected.result.places.reverse()
    assert "not the one that the tournament counts" in forgery.problem()


def test_a_ruling_by_a_stranger(forgery):
    forgery.having("forfeited")[0].actor = "somebody"
    assert "its actor is no arbiter" in forgery.problem()


def test_two_tables_with_their_matches_swapped(forgery):
    one, other, *_ = forgery.openings()
    one.match_id, other.match_id = other.match_id, one.match_id
    assert "seat 0 was not kept for" in forgery.problem()


def test_one_match_for_two_tables(forgery):
    one, other, *_ = forgery.openings()
    other.match_id = one.match_id
    assert "one match for two tables" in forgery.problem()


def test_a_missing_match(forgery):
    dropped = audit_export(forgery.matches.pop(1)).history.head.info.match_id
    assert forgery.problem() == f"match '{dropped}' is missing"


def test_a_result_with_no_match(forgery):
    forgery.openings()[0].match_id = ""
    assert "never opened" in forgery.problem()


def test_a_log_that_stops_early(forgery):
    del forgery.entries[forgery.having("started")[1].index :]
    assert "ends before the tournament does" in forgery.problem()


def test_scoring_that_changes_after_the_games(forgery):
    forgery.entries.append(Entry(configured=forgery.entries[0].created.settings))
    forgery.entries[-1].configured.points_by_place[:] = [0, 1]
    assert "points_by_place can no longer change" in forgery.problem()


def test_a_bye_on_top_of_a_table(forgery):
    forgery.having("paired")[0].paired.tables.add(entrants=["p1"])
    assert "pairs someone twice" in forgery.problem()


def test_a_pairing_that_makes_no_sense(forgery):
    del forgery.having("paired")[0].paired.tables[0].entrants[:]
    assert "do not fit together" in forgery.problem()


def test_a_match_with_other_options(forgery):
    def lengthen(entries):
        options = json.loads(entries[0].opened.options_json)
        entries[0].opened.options_json = json.dumps(options | {"max_rounds": 2})

    forgery.rewrite_match(0, lengthen)
    assert "options are not the tournament's" in forgery.problem()


def test_a_match_from_elsewhere(forgery):
    forgery.rewrite_match(0, lambda entries: setattr(entries[0].opened, "tournament_id", "other"))
    assert "not this tournament's" in forgery.problem()


def test_a_team_with_another_deal(platform, duplicate):
    forgery = Forgery(platform, duplicate)

    def deal_otherwise(entries):
        opened = entries[0].opened
        opened.seed = bytes(32)
        opened.commitment.CopyFrom(commit(forgery.signer, opened.match_id, opened.seed))
        entries[:] = [entry for entry in entries if not entry.HasField("action")][:4]

    forgery.rewrite_match(1, deal_otherwise)
    assert "its deal does not follow from the seed" in forgery.problem()


def test_another_seed_for_the_tournament(platform, duplicate):
    forgery = Forgery(platform, duplicate)
    created = forgery.entries[0].created
    created.seed = bytes(32)
    assert forgery.problem() == "entry 0: the seed is not the one that the server committed to"
    created.commitment.CopyFrom(commit(forgery.signer, created.tournament_id, created.seed))
    assert "its deal does not follow from the seed" in forgery.problem()
