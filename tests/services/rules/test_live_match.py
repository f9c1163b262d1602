from matchlog.runtime.clock import wall_ms
from matchlog.runtime.storage.log_store import LogStore
from matchlog.runtime.storage.redaction_store import RedactionStore
from matchlog.runtime.storage.stored_match import StoredMatch
from matchlog.v1.log_pb2 import Entry
from matchlog_services.rules.heartbeat import WriterHeartbeat
from matchlog_services.rules.live_match import LiveMatch
from tests.support.stored_logs import Log, person, store


async def test_the_clock_stands_still_while_a_long_log_is_read_again(bus, signer):
    heartbeat = WriterHeartbeat(bus, "volt")
    await heartbeat.revive()
    dealt_ms = wall_ms() - 10_000
    log = Log(signer, "idle", now_ms=dealt_ms).seat(person("Ada"), person("Bo"))
    claim = Entry(wall_time_ms=dealt_ms, writer=heartbeat.writer, claimed={})
    log.history.commit(log.history.propose(claim))
    await store(bus, log)

    live = LiveMatch(StoredMatch(LogStore(bus), log.id), bus, heartbeat, RedactionStore(bus))
    await live.stored.catch_up()
    await live.settle(read_since_ms=dealt_ms + 3000)
    entry = live.match.last.entry
    assert (entry.WhichOneof("cause"), entry.match_time_ms) == ("paused", 3000)
