"""`matchlog tournament` reads a roster as its flags say, and enters only the new."""

from tests.services.matchmaking.tournaments.drivers import hosted
from tests.services.matchmaking.tournaments.test_command_line import run  # noqa: F401

UNCLEAR = "Eka,Toka,Numero\nAna,Reed,7\nBo,Marsh,8\n"
CHOICES = "--name-column Eka --family-name-column B --id-column 3"


async def test_an_updated_list_in_unclear_columns_adds_its_new_players(platform, run, tmp_path):  # noqa: F811
    (tmp_path / "list.csv").write_text(UNCLEAR)
    assert "--name-column" in await run("preview list.csv", status=2)
    layout = (await run(f"preview list.csv {CHOICES} --json"))["layout"]
    assert (layout["header_row"], layout["columns"]["family name"]) == (1, "B")
    async with hosted(platform) as event:
        add = f"add {event.id} list.csv {CHOICES}"
        assert "Entered: 2. In all: 2." in await run(add)

        (tmp_path / "list.csv").write_text(UNCLEAR.replace("Bo", "Bob") + "Ana,Reed,9\nDee,Lund,4")
        assert "2 of the names have entered already" in await run(add, status=2)
        told = await run(f"{add} --repeats skip --skip-rows 5")
        assert "Entered: 1. Known already: 2. In all: 3." in told
        assert "'Bob Marsh' was taken for 'Bo Marsh'" in told
        assert "Entered: 0." in await run(f"{add} --repeats skip --skip-rows 5")
        players = (await event.report())["players"]
        assert [player["external_id"] for player in players] == ["7", "8", "9"]
