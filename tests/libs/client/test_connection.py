import grpc
import pytest
from grpc import StatusCode

from matchlog.client import ServerError
from matchlog.client.connection import RetryingChannel


async def call_a_server_that_first_fails(code):
    failures = [code]

    async def answer(request, context):
        if failures:
            await context.abort(failures.pop(), "not now")
        return request

    server, handler = grpc.aio.server(), grpc.unary_unary_rpc_method_handler(answer)
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("S", {"Echo": handler})])
    connection = RetryingChannel(f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}", 60)
    await server.start()
    try:
        async with connection.channel as channel:
            return await connection.call(channel.unary_unary("/S/Echo"), b"hello", "")
    finally:
        await server.stop(0)


@pytest.mark.parametrize("code", [StatusCode.UNAVAILABLE, StatusCode.CANCELLED])
async def test_a_call_that_meets_a_stopping_server_is_sent_again(code):
    assert await call_a_server_that_first_fails(code) == b"hello"


async def test_a_refusal_is_raised():
    with pytest.raises(ServerError, match="not now"):
        await call_a_server_that_first_fails(StatusCode.PERMISSION_DENIED)
