"""Uses an installation from outside, as players and an organizer would."""

import asyncio
import contextlib
import ssl

import aiohttp

from matchlog.client import Client, ServerError
from matchlog.core.catalog import game_names
from matchlog.log.audit import audit
from matchlog.log.signing import Signer
from matchlog.v1.match_pb2 import STAGE_OVER
from tests.services.matchmaking.tournaments.drivers import QUICK_OPTIONS, until
from tests.support.harness import PATIENCE_SECONDS


class Site:
    """Has what the tests' drivers use of a Platform. $MATCHLOG_CA must name the authority."""

    def __init__(self, installation, url):
        self.address = url
        self.organizer_token = installation.organizer_token
        self._secrets = installation.secrets

    def client(self, name="Player", token=""):
        return Client(self.address, name=name, token=token, patience_seconds=PATIENCE_SECONDS)

    def organizer(self):
        return self.client(token=self.organizer_token)

    def browser(self):
        trust = ssl.create_default_context(cafile=self._secrets / "ca.crt")
        return aiohttp.ClientSession(
            self.address,
            connector=aiohttp.TCPConnector(ssl=trust),
            headers={"Origin": self.address},
            raise_for_status=True,
        )

    async def until_open(self):
        async def opens():
            with contextlib.suppress(aiohttp.ClientError, ServerError):
                async with self.client(), self.browser() as browser:
                    return await (await browser.get("/")).text()

        await until(opens, "the site to open")

    async def play_every_game(self):
        """House bots play, over gRPC, and a page watches over a WebSocket. Returns the exports."""
        exports = await asyncio.gather(*map(self._play, game_names()))
        public_key = Signer.load(self._secrets / "signing.key").public_key
        for audited in map(audit, exports):
            assert (audited.history.head.info.stage, audited.public_key) == (STAGE_OVER, public_key)
        return exports

    async def _play(self, game):
        async with self.organizer() as organizer, self.browser() as browser:
            players = 3 if game == "mine-map" else 2
            bots = dict.fromkeys(range(players), "random")
            info = await organizer.create_match(
                game, players=players, options=QUICK_OPTIONS[game], bots=bots, bot_pace_ms=20
            )
            assert "<!doctype html>" in (await (await browser.get("/")).text()).lower()
            async with browser.ws_connect("/api/v1/GatewayService/Play") as socket:
                await socket.send_json({"watch": {"matchId": info.match_id, "after": 0}})
                while "result" not in (news := await socket.receive_json()).get("update", ()):
                    assert "error" not in news, news

            async def is_released():
                return not (await organizer.get_match(info.match_id)).sealed

            await until(is_released, "the match to be released")
            return await organizer.export(info.match_id)


def check_nothing_was_denied(engine):
    """A service that is up before `init` has finished tries to create a stream, and then waits."""
    logs = "".join(map(engine.log, engine.named("nats")))
    assert "Server is ready" in logs
    denials = [line for line in logs.splitlines() if "Violation" in line]
    assert not [line for line in denials if "$JS.API.STREAM.CREATE." not in line], denials
