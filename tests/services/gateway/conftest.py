import itertools
import json

import aiohttp
import pytest


class Http:
    """The JSON API, as curl or a page would use it."""

    def __init__(self, session, platform):
        self.session = session
        self.origin = f"http://{platform.address}"
        self.organizer = platform.organizer_token
        self._request_ids = (f"{id(self)}-{number}" for number in itertools.count())

    async def attempt(self, method, token="", headers=None, **fields):
        headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
        url = f"{self.origin}/api/v1/{method}"
        async with self.session.post(url, json=fields, headers=headers) as response:
            return response.status, await response.json()

    async def call(self, method, token="", **fields):
        status, body = await self.attempt(method, token, **fields)
        assert status == 200, body
        return body

    async def invite(self, name, role):
        return await self.call("MatchmakingService/Invite", self.organizer, name=name, role=role)

    async def follow(self, match_id, token="", **watch):
        socket = await self.session.ws_connect(f"{self.origin}/api/v1/GatewayService/Play")
        await socket.send_json({"watch": {"matchId": match_id, **watch}, "token": token})
        return socket

    @staticmethod
    async def until(socket, kind, condition=lambda _: True):
        """Reads frames up to the first of that kind that meets the condition, and returns it."""
        async for frame in socket:
            news = json.loads(frame.data)
            assert kind == "error" or "error" not in news, news
            if kind in news and condition(news[kind]):
                return news[kind]
        raise AssertionError(f"the stream ended with no {kind}")


@pytest.fixture
async def http(platform):
    async with aiohttp.ClientSession() as session:
        yield Http(session, platform)
