"""Which versions of nats-server keep the log's promises."""

OLDEST = "2.10.27"
OLDEST_IN_A_CLUSTER = "2.11"
CURRENT = "2.15.1"

Version = tuple[int, ...]


def parse_version(text: str) -> Version:
    return tuple(map(int, text.split(".")))


def format_version(version: Version) -> str:
    return ".".join(map(str, version))


def too_old(version: Version) -> str | None:
    if version >= parse_version(OLDEST):
        return None
    return (
        f"is version {format_version(version)}; {OLDEST} or later is needed, as older ones "
        "cannot sync each write, or let two writers both win"
    )


def unfit_for_a_cluster(version: Version) -> str | None:
    """Only worth a warning: it loses nothing, and an upgrade has to start from it."""
    if version >= parse_version(OLDEST_IN_A_CLUSTER):
        return None
    return (
        f"is version {format_version(version)}; a cluster should run {OLDEST_IN_A_CLUSTER} or "
        "later, as an older node that restarts can pass its probes and yet never answer its peers"
    )


def require_fit_nats(version: Version) -> None:
    # Imported only now, since `make` reads this module before the core is compiled.
    from matchlog.core.errors import InputError

    if problem := too_old(version):
        raise InputError(f"the NATS server {problem}")
