"""`matchlog up`: the whole platform on this machine, until it is stopped."""

from argparse import Namespace
from pathlib import Path

import segno

from matchlog.core.catalog import game_names
from matchlog.runtime.hosting.host import until_signalled
from matchlog.runtime.hosting.service_log import configure_logs
from matchlog_services.cli.dispatch import CHECK_FAILED, print_error
from matchlog_services.cli.inputs import data_folder
from matchlog_services.cli.local import advertising
from matchlog_services.cli.settings import policy, policy_environment
from matchlog_services.cli.terminal import say, suggest
from matchlog_services.operations.integrity.damage import Damaged
from matchlog_services.operations.launcher.addresses import checked_public_url, lan_addresses
from matchlog_services.operations.launcher.data_folder import DataFolder, same_disk
from matchlog_services.operations.launcher.platform import (
    LOOPBACK,
    LaunchOptions,
    Platform,
    running_platform,
)


async def run(arguments: Namespace) -> int:
    configure_logs("up", "error")
    try:
        await until_signalled(_run_platform(arguments))
    except Damaged as error:
        print_error(str(error))
        return CHECK_FAILED
    return 0


async def _run_platform(arguments: Namespace) -> None:
    folder = data_folder(arguments)
    addresses = lan_addresses() if arguments.lan else []
    options = LaunchOptions("0.0.0.0" if arguments.lan else LOOPBACK, arguments.port)
    options.tls, options.policy = policy(arguments).tls, policy_environment(arguments)
    options.first_metrics_port, options.copy = arguments.metrics_port, arguments.copy
    if arguments.public_url:
        options.public_url = checked_public_url(arguments.public_url)
    elif addresses or options.tls:
        scheme = "https" if options.tls else "http"
        options.public_url = f"{scheme}://{next(iter(addresses), LOOPBACK)}:{{port}}"
    async with running_platform(folder, game_names(), say, options) as platform:
        with advertising(platform.address, platform.organizer_token):
            _print_banner(platform)
            if arguments.copy:
                _print_doubts_about(arguments.copy, folder, platform.is_new)
            if arguments.lan and not arguments.public_url:
                _print_other_addresses(addresses)
            say("Ctrl-C stops it. Matches are kept, and their clocks stand still meanwhile.", "dim")
            await platform.until_it_fails()


def _print_banner(platform: Platform) -> None:
    site = platform.public_url or f"http://{platform.address}"
    say(f"matchlog is up at {site}", "bold green")
    if platform.public_url:
        segno.make_qr(site).terminal(compact=True, border=2)
    say(f"  organizer's link (secret)  {site}/login#{platform.organizer_token}")
    say(f"  data and service logs      {platform.folder.path}")
    say(f"  second copy (secret)       {platform.witnesses.copies[0].path}")
    say(f"  public signing key         {platform.signer.public_key.hex()}")
    say(f"  gRPC                       {platform.address}")
    if ports := platform.metrics_ports.values():
        say(f"  metrics                    ports {min(ports)} to {max(ports)}")
    say("Open it in a browser, or in another terminal:")
    suggest(
        ("matchlog play volt", "play against a bot"),
        ("matchlog new volt --players 3", "open a match for friends"),
        ("matchlog list", "see what has been played"),
    )


def _print_doubts_about(copy: Path, folder: DataFolder, is_new: bool) -> None:
    """A mistyped folder, or a stick that is not mounted, would otherwise go unnoticed."""
    if is_new:
        say(f"This is a new platform, since there was no copy in {copy} to bring back.", "yellow")
    if copy.absolute() != folder.copy.absolute() and same_disk(copy, folder.path):
        say(f"{copy} is on the same disk as the data, and will not outlive that disk.", "yellow")


def _print_other_addresses(addresses: list[str]) -> None:
    if not addresses:
        say("This machine is on no network, so no other device can reach it yet.", "yellow")
    elif others := ", ".join(addresses[1:]):
        say(f"If phones cannot reach it, pass --public-url with another of its addresses: {others}")
