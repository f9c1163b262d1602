"""The Prometheus metrics that all services share. Others are defined where they are updated."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics, start_http_server

from matchlog.core.errors import InputError

SECONDS_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)

disable_created_metrics()  # type: ignore[no-untyped-call]

CALL_SECONDS = Histogram(
    "matchlog_call_seconds", "Calls answered", ["method", "status"], buckets=SECONDS_BUCKETS
)
APPEND_SECONDS = Histogram(
    "matchlog_append_seconds", "Appends until they were durable", buckets=SECONDS_BUCKETS
)
FENCED = Counter("matchlog_fenced_appends", "Appends that another writer was ahead of")
CALLS_SENT_AGAIN = Counter("matchlog_calls_sent_again", "Calls whose responder fell silent")
NATS_RECONNECTIONS = Counter("matchlog_nats_reconnections", "Times that NATS was found again")
READY = Gauge("matchlog_ready", "1 while the service can do its job")


def serve_metrics(host: str, port: int) -> int:
    """Returns the port, which the system chooses if it is 0."""
    try:
        server, _ = start_http_server(port, host)
    except OSError as error:
        raise InputError(f"cannot serve metrics on port {port}: {error.strerror}") from None
    return server.server_port
