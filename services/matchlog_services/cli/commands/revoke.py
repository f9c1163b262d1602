"""`matchlog revoke PERSON_ID`: ends all of a person's tokens."""

from argparse import Namespace

from matchlog.runtime.auth.tokens import CACHE_SECONDS
from matchlog_services.cli.inputs import connect
from matchlog_services.cli.terminal import say


async def run(arguments: Namespace) -> None:
    person_id = arguments.person_id.strip().lower()
    async with connect(arguments) as client:
        await client.revoke(person_id)
    say(f"The link and the seats of {person_id} stop working within {CACHE_SECONDS:.0f} seconds.")
