"""`matchlog key`: shows the server's public keys, or gives it a new one."""

from argparse import Namespace

from matchlog.core.errors import InputError
from matchlog_services.cli.inputs import connect, data_folder
from matchlog_services.cli.terminal import print_json, say


async def run(arguments: Namespace) -> None:
    if arguments.rotate:
        folder = data_folder(arguments)
        if not folder.key_file.exists():
            raise InputError(f"there is no key to rotate in {folder.path}")
        with folder.locked():
            signer = folder.signer().rotated()
            signer.save(folder.key_file)
        keys = signer.public_keys
    else:
        async with connect(arguments) as client:
            keys = await client.public_keys()
    current, *earlier = (key.hex() for key in keys)
    if arguments.json:
        print_json({"current": current, "earlier": earlier})
        return
    say(f"{current}  signs new matches")
    for key in earlier:
        say(f"{key}  signs only the matches that it opened", "dim")
