"""Each way of asking. All give the status, with every byte of the answer in protobuf's encoding."""

import asyncio
import contextlib
import json

import aiohttp
import grpc
from google.protobuf import json_format
from google.protobuf.message_factory import GetMessageClass
from grpc import StatusCode
from yarl import URL

from matchlog.v1.gateway_pb2 import PlayRequest, PlayResponse
from matchlog.v1.internal_pb2 import LiveQueryRequest, LiveQueryResponse
from tests.support.harness import PATIENCE_SECONDS

_CODES = {code.value[0]: code for code in StatusCode}
LIVE_QUERIES = {
    field.message_type.name: field.name
    for field in LiveQueryRequest.DESCRIPTOR.oneofs_by_name["query"].fields
}


class Ended(Exception):
    """A call or a stream has ended with an error: its status, and its words."""


async def outcome(responses, is_last):
    heard = b""
    try:
        async with contextlib.aclosing(responses):
            async for response in responses:
                heard += response.SerializeToString()
                if isinstance(response, PlayResponse) and response.answer.HasField("failure"):
                    return _CODES[response.answer.failure.code], heard
                if is_last(response):
                    break
    except Ended as error:
        status, words = error.args
        return status, heard + words.encode()
    return StatusCode.OK, heard


async def over_grpc(channel, rpc, requests, token):
    path = f"/{rpc.containing_service.full_name}/{rpc.name}"
    settings = {"metadata": [*_bearer(token).items()], "timeout": PATIENCE_SECONDS}
    first, *more = (request.SerializeToString() for request in requests)
    if rpc.client_streaming:
        call = channel.stream_stream(path)(_kept_open(first, *more), **settings)
    else:  # On the wire, one answer is a stream of one.
        call = channel.unary_stream(path)(first, **settings)
    try:
        async for data in call:
            yield GetMessageClass(rpc.output_type).FromString(data)
    except grpc.aio.AioRpcError as error:
        raise Ended(error.code(), error.details()) from None
    finally:
        call.cancel()


async def over_http(session, rpc, requests, token):
    [request] = requests
    path = f"/api/v1/{rpc.containing_service.name}/{rpc.name}"
    body = json_format.MessageToDict(request)
    async with session.post(path, json=body, headers=_bearer(token)) as response:
        answer = await response.json()
    if not response.ok:
        raise _ended(answer)
    yield json_format.ParseDict(answer, GetMessageClass(rpc.output_type)())


async def over_websocket(session, rpc, requests, token):
    """As a browser does it, with the token in the first frame."""
    first = PlayRequest(watch=requests[0].watch, token=token)
    async with session.ws_connect(f"/api/v1/{rpc.containing_service.name}/{rpc.name}") as socket:
        for request in [first, *requests[1:]]:
            await socket.send_json(json_format.MessageToDict(request))
        async for frame in socket:
            if "error" in (news := json.loads(frame.data)):
                raise _ended(news["error"])
            yield json_format.ParseDict(news, PlayResponse())


async def over_live_query(session, rpc, requests, token):
    name = LIVE_QUERIES[rpc.input_type.name]
    query = LiveQueryRequest(token=token, **{name: requests[0]})
    async with session.ws_connect("/api/v1/LiveQuery") as socket:
        await socket.send_json(json_format.MessageToDict(query))
        async for frame in socket:
            if "error" in (sent := json.loads(frame.data)):
                raise _ended(sent["error"])
            if (response := json_format.ParseDict(sent, LiveQueryResponse())).HasField(name):
                yield getattr(response, name)


async def get_page(session, path, token):
    async with session.get(URL(path, encoded=True), headers=_bearer(token)) as response:
        status = {200: StatusCode.OK, 404: StatusCode.UNIMPLEMENTED}[response.status]
        return status, str(response.headers).encode() + await response.read()


def session_to(address):
    return aiohttp.ClientSession(f"http://{address}")


async def _kept_open(*messages):
    for message in messages:
        yield message
    await asyncio.Event().wait()


def _ended(error):
    no_route = error["message"].startswith("there is no such call")
    return Ended(StatusCode.UNIMPLEMENTED if no_route else StatusCode[error["code"]], str(error))


def _bearer(token):
    return {"authorization": f"Bearer {token}"} if token else {}
