"""What each NATS user may do, asked of a node with the configuration in deploy/nats/."""

import contextlib
import socket
import ssl

import nats
import pytest

from matchlog.runtime.hosting.settings import NatsAccess
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.streams import STREAMS
from matchlog_services.operations.secrets.folder import NATS_USERS
from tests.support.harness import wait_for
from tests.system.deploy.containers import of_compose
from tests.system.deploy.stand_in import StandIn

SERVICES = {"gateway", "rules", "timers", "matchmaking", "replay"}
COPIER = {"copier"}
PROJECTING = {"timers", "matchmaking", "replay"}
READERS = {
    "MILESTONES": PROJECTING | COPIER,
    "MATCHES": SERVICES - {"gateway"} | COPIER,
    "TOURNAMENTS": {"matchmaking"} | COPIER,
    "PLAYERS": {"matchmaking"} | COPIER,
    "TOKENS": SERVICES - {"timers"} | COPIER,
    "SETTINGS": SERVICES - {"timers"} | COPIER,
    "PULSES": {"rules", "matchmaking"} | COPIER,
    "BOOKMARKS": {"timers", "matchmaking"},
    "OBJ_PARCELS": SERVICES - {"timers"},
}
FOLLOWERS = READERS | {
    "MILESTONES": PROJECTING,
    "BOOKMARKS": set(),
    **dict.fromkeys(("TOKENS", "SETTINGS", "PULSES"), COPIER),
}
CHANGES = ("CREATE", "UPDATE", "DELETE", "PURGE", "MSG.DELETE", "RESTORE", "SNAPSHOT")

# The admin may publish anything.
PUBLISHERS = {
    "log.volt-1": {"rules"},
    "pulse.writer": {"rules"},
    "$JS.API.CONSUMER.MSG.NEXT.MATCHES.name": {"rules", "replay"},
    "live.volt-1.0": {"rules"},
    "tournament.cup": {"matchmaking"},
    "players.ratings": {"matchmaking"},
    "token.hash": {"matchmaking"},
    "person.ada": {"matchmaking"},
    "invited.ada": {"matchmaking"},
    "setting.veil": {"replay"},
    "bookmark.timers": {"timers"},
    "bookmark.ratings": {"matchmaking"},
    "bookmark.tournaments": {"matchmaking"},
    "bookmark.tables": {"matchmaking"},
    "milestones.matches": PROJECTING,
    "milestone-writer.sync": PROJECTING,
    "changed.seats.ada": {"replay"},
    "changed.tournament.cup": {"matchmaking"},
    "_INBOX.timers.1": PROJECTING | {"rules"},
    "gateway.beat": {"gateway"},
    "$SYS.REQ.ACCOUNT.PING.STATZ": SERVICES | COPIER,
    "storage.damaged": COPIER,
    "$JS.API.STREAM.LEADER.STEPDOWN.MATCHES": {"timers", "rules", "replay", "matchmaking"} | COPIER,
    "$SYS.REQ.ACCOUNT.PING.CONNZ": set(),
    "call.matchmaking": {"gateway"},
    "call.replay": {"gateway", "matchmaking"},
    "call.rules.volt": SERVICES,
    "_INBOX.gateway.1": {"rules", "matchmaking", "replay"},
    "_INBOX.rules.1": {"rules"},
    **{f"$JS.API.STREAM.MSG.GET.{stream}": users for stream, users in READERS.items()},
    **{f"$JS.API.CONSUMER.CREATE.{stream}.name": users for stream, users in FOLLOWERS.items()},
    **{f"$JS.API.DIRECT.GET.{stream}": set() for stream in READERS},
}
LISTENERS = {
    ">": set(),
    "_INBOX.>": set(),
    "log.*": set(),
    "token.*": set(),
    "$JS.API.>": set(),
    "live.volt-1.*": {"gateway"},
    "changed.seats.ada": {"gateway"},
    "milestone-writer.sync": PROJECTING,
    "call.rules.volt": {"rules"},
    "call.match.volt-1": {"rules"},
    "call.matchmaking": {"matchmaking"},
    "call.replay": {"replay"},
    "storage.damaged": SERVICES | COPIER,
    **{f"_INBOX.{user}.1": {user} for user in NATS_USERS},
}


@pytest.fixture(scope="module")
def accesses(installation, tmp_path_factory):
    containers = of_compose(installation.compose("one-node"))
    with StandIn(installation, containers, tmp_path_factory.mktemp("nats")) as engine:
        engine.up("nats-0", "init")
        url, known = f"tls://{engine.addresses['nats-0']}:4222", engine.containers["nats-0"]
        yield {
            user: NatsAccess(
                url,
                user,
                known.environment[f"NATS_{user.upper()}_PASSWORD"],
                installation.secrets / "ca.crt",
            )
            for user in NATS_USERS
        }


async def connect(access, **changes):
    usual = {"user": access.user, "password": access.password, "tls": access.tls_context()}
    patience = {"allow_reconnect": False, "max_reconnect_attempts": 1, "reconnect_time_wait": 0}
    return await nats.connect(access.urls, **usual | patience | changes)


async def who_may(accesses, users, verb, subjects):
    """The server reports a denial before it answers the ping that follows."""
    allowed = {subject: set() for subject in subjects}
    for user in users:
        denials = []

        async def note(error, denials=denials):
            denials.append(str(error))

        connection = await connect(accesses[user], error_cb=note)
        for subject in subjects:
            await getattr(connection, verb)(subject)
        for _ in range(2):  # nats-py sends its first ping ahead of what it has buffered.
            await connection.flush()
        await connection.close()
        for subject in subjects:
            if not any(f'"{subject.lower()}"' in denial.lower() for denial in denials):
                allowed[subject].add(user)
    return allowed


def test_the_table_has_every_stream():
    assert READERS.keys() == {stream.name for stream in STREAMS}


async def test_who_may_write_and_read_what(accesses):
    assert await who_may(accesses, SERVICES | COPIER, "publish", PUBLISHERS) == PUBLISHERS


async def test_who_may_hear_what(accesses):
    assert await who_may(accesses, NATS_USERS, "subscribe", LISTENERS) == LISTENERS


async def test_no_service_can_change_a_stream(accesses):
    subjects = [f"$JS.API.STREAM.{change}.{stream}" for change in CHANGES for stream in READERS]
    assert not any((await who_may(accesses, SERVICES | COPIER, "publish", subjects)).values())


@pytest.mark.parametrize("user", sorted(READERS["OBJ_PARCELS"]))
async def test_a_large_message_can_be_sent_and_fetched(accesses, user):
    async with contextlib.aclosing(await Bus.connect(accesses[user], "test")) as bus:
        parcels = await bus.js.object_store("PARCELS")
        await parcels.put(user, body := bytes(3 << 20))
        assert (await parcels.get(user)).data == body


async def test_a_node_takes_no_stranger_and_speaks_only_tls(accesses):
    rules = accesses["rules"]
    for wrong in ({"user": None, "password": None}, {"password": accesses["timers"].password}):
        with pytest.raises(nats.errors.Error, match="Authorization Violation"):
            await connect(rules, **wrong)
    with pytest.raises(ssl.SSLCertVerificationError):
        await connect(rules, tls=ssl.create_default_context())


def test_a_route_opens_only_to_a_nodes_certificate(installation, tmp_path):
    containers = of_compose(installation.compose("cluster"))
    with StandIn(installation, containers, tmp_path) as engine:
        engine.start("nats-1")
        wait_for(lambda: "Listening for route" in engine.log("nats-1"), "the routes' port")

        def is_greeted(holder):
            context = ssl.create_default_context(cafile=installation.secrets / "ca.crt")
            if holder:
                files = (installation.secrets / f"{holder}.{kind}" for kind in ("crt", "key"))
                context.load_cert_chain(*files)
            with socket.create_connection((engine.addresses["nats-1"], 6222)) as plain:
                try:
                    with context.wrap_socket(plain, server_hostname="nats-1.nats") as route:
                        return route.recv(4) == b"INFO"
                except OSError:
                    return False

        assert [is_greeted(holder) for holder in ("nats", "site", None)] == [True, False, False]
