"""`matchlog up`: the whole platform on this machine, until it is stopped."""

import asyncio
from argparse import Namespace

from platformdirs import user_data_path

from matchlog.core.catalog import game_names
from matchlog.runtime.host import until_signalled
from matchlog_services.cli.local import advertising
from matchlog_services.cli.terminal import say, suggest
from matchlog_services.launcher.data_folder import DataFolder
from matchlog_services.launcher.platform import LOOPBACK, running_platform


async def run(arguments: Namespace) -> None:
    await until_signalled(_keep_up(arguments))


async def _keep_up(arguments: Namespace) -> None:
    folder = DataFolder((arguments.data or user_data_path("matchlog")).absolute())
    host = "0.0.0.0" if arguments.lan else LOOPBACK
    async with running_platform(folder, game_names(), say, host, arguments.port) as platform:
        with advertising(platform.address, platform.organizer_token):
            reach = ", and on this machine's other addresses" if arguments.lan else ""
            say(f"matchlog is up at {platform.address}{reach}", "bold green")
            say(f"  gRPC                   {platform.address}")
            say(f"  data and service logs  {folder.path}")
            say(f"  public signing key     {platform.signer.public_key.hex()}")
            say("In another terminal:")
            suggest(
                ("matchlog play volt", "play against a bot"),
                ("matchlog new volt --players 3", "open a match for friends"),
                ("matchlog list", "see what has been played"),
            )
            say("Ctrl-C stops it. Matches are kept, and their clocks stand still meanwhile.", "dim")
            await asyncio.Event().wait()
