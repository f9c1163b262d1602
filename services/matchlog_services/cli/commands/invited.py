"""`matchlog invited`: lists the people who are invited and not revoked."""

from argparse import Namespace

from matchlog_services.cli.inputs import connect
from matchlog_services.cli.invitations import ROLES
from matchlog_services.cli.terminal import print_json, say


async def run(arguments: Namespace) -> None:
    async with connect(arguments) as client:
        invited = await client.list_invited()
    role_names = {role: name for name, role in ROLES.items()}
    for one in invited:
        person, role = one.person, role_names[one.role]
        if arguments.json:
            print_json({"person_id": person.person_id, "name": person.name, "role": role})
        else:
            say(f"{person.person_id}  {role:7}  {person.name}")
    if not invited and not arguments.json:
        say("Nobody has been invited.")
