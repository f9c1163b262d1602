"""Rosters in the shapes of sign-up forms, ticket sites, club sheets and chats."""

# ruff: noqa: RUF001 (the files are in many alphabets)

import csv
import io
from itertools import permutations

import pytest
import xlsxwriter

from matchlog.core.errors import InputError
from matchlog.tournament.rosters.roster import read_roster
from matchlog.v1.roster_pb2 import RosterLayout

NAMES = ["Maya Ortiz", "Tom O'Brien", "Priya Nair", "Li Wei"]
KOREAN = ["정하늘", "한지우", "오세린", "윤도현"]
JAPANESE = ["山田太郎", "佐藤花子", "鈴木一郎", "高橋美咲"]
TAGS = ["xX_maya_Xx", "t0mmy", "pri.n", "liwei99"]
CLUBS = ["North Side", "North Side", "Old Town", "Old Town"]
CITIES = ["New York", "San Jose", "Cape Town", "Hong Kong"]
PARENTS = ["Rosa Diaz", "Sean Walsh", "Anil Rao", "Chen Jing"]


def table(top, row, names=NAMES, bottom=""):
    """The text of `top`, then `row` filled in for each name, then `bottom`."""
    rows = [
        row.format(
            name=name,
            given=name.partition(" ")[0],
            family=name.partition(" ")[2],
            n=n,
            time=f"2026-03-0{n} 19:10:00",
            mail=f"{name.split()[0].lower()}@example.org",
            tag=tag,
            club=club,
            city=city,
            parent=parent,
        )
        for n, (name, tag, club, city, parent) in enumerate(
            zip(names, TAGS, CLUBS, CITIES, PARENTS, strict=True), 1
        )
    ]
    return "\n".join(filter(None, [top, *rows, bottom]))


def workbook(**sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_numbers": True}) as book:
        for name, text in sheets.items():
            sheet = book.add_worksheet(name)
            for y, row in enumerate(csv.reader(io.StringIO(text))):
                sheet.write_row(y, 0, row)
    return file.getvalue()


def read(file, teams=False, **chosen):
    data = file if isinstance(file, bytes) else file.encode()
    return read_roster(data, teams, RosterLayout(**chosen))


def names(roster):
    return [player.name for player in roster.players]


PLAIN = {
    "a question": table("Timestamp,What's your name?,Role", "{time},{name},Player"),
    "a German question": table("Zeitstempel;Wie heißt du?;Verein", "{time};{name};{club}"),
    "a parent first": table("Parent's name,Child's name,Age", "{parent},{name},1{n}"),
    "a team first": table("Name of your team,Your name", "{city},{name}"),
    "an empty Name": table("Email,Name,Your full name", "anonymous,,{name}"),
    "a constant Name": table("Name,Participant", "Winter Open,{name}"),
    "few nicknames": table("Nickname,Given names,Surname", ",{given},{family}"),
    "Name and Vorname": table("Nr.;Name;Vorname", "{n};{family};{given}"),
    "Nombre and Apellidos": table("Nombre,Apellidos,Ciudad", "{given},{family},{city}"),
    "a whole name and its half": table("Name,Last name", "{name},{family}"),
    "a buyer": table(
        "Buyer first name,Buyer last name,Attendee first name,Attendee last name,Attendee #",
        "Rosa,Diaz,{given},{family},90{n}",
    ),
    "ticked boxes": table("Timestamp,Your name,Days", "{time},{name},Fri;Sat"),
    "answers of several lines": table("Your name,Anything else?", '{name},"No.\nThanks\nBye"'),
    "numbered rounds": table("Player,1,2,3", "{name},1,0,1"),
    "empty places": table("No,Name,Paid", "{n},{name},TRUE", bottom="5,,FALSE\n6,,FALSE"),
    "Markdown": table("So far:\n\n# | **Player** | Club\n--:|:--|:--", "{n} | {name} | {club}"),
    "a database's table": table("+--+\n| name |\n+--+", "| {name} |", bottom="+--+\n4 rows in set"),
    "aligned with spaces": table("Name            Rating", "{name:16}150{n}"),
    "HTML": table(
        "<html><style>td{}</style><table><tr><th>Club<th>Name<tr><td rowspan=4>North",
        "<td><a href=x>{given}&nbsp;{family}</a><tr>",
    ),
    "Excel's XML": table(
        '<?xml version="1.0"?><Workbook><Worksheet ss:Name="A"><Table>',
        '<Row><Cell ss:Index="2"><Data>{name}</Data></Cell></Row>',
        bottom="</Table></Worksheet></Workbook>",
    ),
    "numbers": table("", "{n}) {name} ✅", bottom="5)\n6) ___\n7) (open)"),
    "keycaps": table("", "{n}\ufe0f\u20e3 {name}"),
    "bullets": table("", "- [ ] {name}"),
    "one line": ", ".join(NAMES),
    "recipients": "; ".join(f"{name} <p@example.org>" for name in NAMES),
}


@pytest.mark.parametrize("kind", PLAIN)
def test_a_clear_file_is_read_without_a_warning(kind):
    roster = read(PLAIN[kind])
    assert (names(roster), roster.warnings) == (NAMES, [])


WARNED = {
    "an unknown language": (
        table("Aikaleima,Kuka olet?,Seura", "{time},{name},{club}"),
        "Column B ('Kuka olet?') looks most like names",
    ),
    "spaces after commas": (table("Aika, Kuka, Seura", "{time}, {name}, {club}"), "B ('Kuka')"),
    "a header of unknown words": (table("Jina,Klabu", "{name},{club}"), "Column A ('Jina')"),
    "addresses that spell the names": (
        table("Város,Ki vagy?,Cím", "{city},{name},{mail}"),
        "Column B ('Ki vagy?')",
    ),
    "Name for an order": (table("Name,Billing Name", "#100{n},{name}"), "('Billing Name')"),
    "no header": (table("", "{time},Player,{name}"), "no header, so the names were taken from"),
    "a header of two rows": (
        table("Respondent,Your details,\n,Name,Email", "1{n},{name},{mail}"),
        "ow 1",
    ),
    "a report's frame": (
        table(
            "Topic,Date\nVolt,2026-03-01\n\nName,Club",
            "{name},{club}",
            bottom="\nMade by us on 1/3/2026",
        ),
        "Row 10, 'Made by us on 1/3/2026', was left out",
    ),
    "a chat's title": (table("3. March, add your name", "{n}. {name}"), "Row 1, '3. March, add"),
    "a chat's reserves": (
        table("", "{n}. {name}", bottom="*Reserves (2):*\n1. Eve Stone\n2. Fay Wu"),
        "row 6, 7 was left out",
    ),
    "a waiting list": (
        table("Name,Elo", "{name},1500", bottom="Waiting list,Elo\nEve Stone,1400"),
        "Under 'Waiting list', row 7 was left out",
    ),
    "a waiting list beside": (
        table("Players,,Waiting list\nName,,Name", "{name},,{parent}"),
        "Under 'Waiting list', column C was left out",
    ),
    "side by side": (
        "No,Name,No,Name\n1,Maya Ortiz,4,Li Wei\n2,Tom O'Brien,5,\n3,Priya Nair,6,",
        "each of the columns B, D",
    ),
    "a refund": (
        table("Name,Status", "{name},Paid").replace("Nair,Paid", "Nair,Refunded"),
        "says 'Refunded' in row 4",
    ),
    "a no": (
        table("Name,Are you coming?", "{name},Yes").replace("Wei,Yes", "Wei,No"),
        "says 'No' in row 5",
    ),
    "a second list": (table("Name,Name (cont.)", "{name},{parent}"), "('Name (cont.)') may hold"),
}


@pytest.mark.parametrize("kind", WARNED)
def test_what_is_guessed_or_left_out_is_said(kind):
    text, words = WARNED[kind]
    roster = read(text)
    assert names(roster) == NAMES
    assert words in " ".join(roster.warnings)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            table(
                "타임스탬프,입금자명,참가하시는 분 성함,구분", "{time},홍길동,{name},선수", KOREAN
            ),
            KOREAN,
        ),
        (table("[금요일 모임]\n장소: 강남", "{n}.{name}", KOREAN, "5.\n대기\n1. 홍길동"), KOREAN),
        (table("姓,名", "{name[0]}{name[1]},{name[2]}{name[3]}", JAPANESE), JAPANESE),
        (table("Name,GamerTag", "{name},{tag}").replace("Li Wei", ""), TAGS),
        ("Voornaam;Tussenvoegsel;Achternaam\nJan;van;Dijk\nLi;;Wei", ["Jan van Dijk", "Li Wei"]),
        ("Name\nNick\nAna Llamas", ["Nick", "Ana Llamas"]),
        ("Staff:\n1. Eve\nPlayers:\n1. Ana\n2. Bo", ["Ana", "Bo"]),
        ("Player 1\nPlayer 2\nPlayer 3", ["Player 1", "Player 2", "Player 3"]),
        ("50 Cent\n21 Savage\n-dash-\nAna", ["50 Cent", "21 Savage", "-dash-", "Ana"]),
        ("Name,Invited by\n101,Rosa Diaz\n102,Anil Rao", ["101", "102"]),
        ("Character name,Nickname\nElric,Na\nGimli,Sim", ["Na", "Sim"]),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_names_of_other_forms(text, expected):
    assert names(read(text)) == expected


def test_the_order_of_the_columns_does_not_matter():
    columns = {"Aika": "{time}", "Kuka?": "{name}", "Rooli": "Player", "Seura": "{club}"}
    for order in permutations(columns):
        roster = read(table(",".join(order), ",".join(map(columns.get, order))))
        assert (names(roster), roster.columns) == (NAMES, {"name": "Kuka?"}), order


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (table("Winter Open", "{name}"), "Check row 1: 'Winter Open'"),
        (table("Osallistujat", "{name}"), "Check row 1: 'Osallistujat'"),
        (table("Name,Elo", "{name},1", bottom="\nJonossa\nEve Stone,2"), "Check row 7: 'Jonossa'"),
        ("1. Ana (paid)\n2. Bo +1\n3. Cy", "Check row 1, 2: 'Ana (paid)'"),
        ("Name,Mail\nAna Reed,a@example.org\nAnnie,A@example.org", "Rows 2, 3 share an e-mail"),
        ("Ana Reed\nBo\nana  reed", "'Ana Reed' is in rows 1, 3"),
        ("Name\nŁukasz Wałęsa".encode("cp1250"), "Check row 2"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_doubtful_player_is_entered_with_a_warning(text, words):
    assert words in " ".join(read(text).warnings)


def test_each_list_side_by_side_has_its_own_ids_and_ratings():
    roster = read("ID,Name,Elo,ID,Name,Elo\n7,Ana,1500,9,Cy,1300\n8,Bo,1400,,,")
    found = [(p.external_id, p.name, p.rating) for p in roster.players]
    assert found == [("7", "Ana", 1500), ("8", "Bo", 1400), ("9", "Cy", 1300)]
    assert roster.rows == [2, 3, 2]


def test_a_row_may_hold_a_whole_team():
    roster = read("Team name,Player 1,Player 2\nOwls,Ana,Bo\nFoxes,Cy,", teams=True)
    found = [(p.name, p.team) for p in roster.players]
    assert found == [("Ana", "Owls"), ("Bo", "Owls"), ("Cy", "Foxes")]


@pytest.mark.parametrize(
    ("given", "ids"),
    [("901 0 0", ["901", "", ""]), ("901 0 n/a", ["901", "", ""]), ("0 1 2", ["0", "1", "2"])],
)
def test_zero_is_no_id_unless_the_ids_count_from_it(given, ids):
    roster = read("Name,ID\n" + "".join(f"P{n},{id_}\n" for n, id_ in enumerate(given.split())))
    assert [player.external_id for player in roster.players] == ids


def test_an_empty_column_is_never_preferred():
    roster = read("Name,Seed,Rating,Your FIDE rating,Rating of our venue\nAna,,,1500,5\nBo,,,,4")
    assert roster.columns == {"name": "Name", "rating": "Your FIDE rating"}


def test_the_sheet_is_chosen_by_its_contents_or_by_the_organizer():
    file = workbook(
        Ohjeet="Add one row for each person",
        Talkoot="Name,Tehtävä\nEve Stone,Kassa\nFay Wu,Kahvio",
        Maaliskuu=table("Name", "{name}"),
        Jäsenet=table(table("Name", "{name}"), "{parent}"),
    )
    roster = read(file)
    assert (names(roster), roster.layout.sheet) == (NAMES, "Maaliskuu")
    assert roster.outline.sheets == ["Ohjeet", "Talkoot", "Maaliskuu", "Jäsenet"]
    assert "Only the sheet 'Maaliskuu' was read" in roster.warnings[0]
    chosen = read(file, sheet="talkoot")
    assert (names(chosen), chosen.warnings) == (["Eve Stone", "Fay Wu"], [])


UNCLEAR = table("Eka,Toka,Kolmas,Neljäs", "{given},{family},{n}0,{n}")


def test_a_refused_file_can_be_outlined_and_then_read_by_choices():
    with pytest.raises(InputError, match="choose the column"):
        read(UNCLEAR)
    outlined = read(UNCLEAR, outline_only=True)
    assert [(c.letter, c.header, c.example) for c in outlined.outline.columns[:2]] == [
        ("A", "Eka", "Maya"),
        ("B", "Toka", "Ortiz"),
    ]
    roster = read(UNCLEAR, columns={"name": "eka", "family name": "B", "id": "3", "seed": "d"})
    assert names(roster) == NAMES
    assert (roster.players[1].external_id, roster.players[1].rating) == ("20", -2)
    assert roster.warnings == []


@pytest.mark.parametrize(
    "text", [*PLAIN.values(), *(t for t, _ in WARNED.values())], ids=[*PLAIN, *WARNED]
)
def test_the_layout_that_is_reported_reads_the_same_when_it_is_chosen(text):
    roster = read(text)
    assert read_roster(text.encode(), False, roster.layout).players == roster.players


@pytest.mark.parametrize(
    ("text", "chosen", "expected"),
    [
        ("Name\nAna", {"header_row": 0}, ["Name", "Ana"]),
        ("Winter Open\nAna\nBo", {"header_row": 1}, ["Ana", "Bo"]),
        ("Name,Name\nAna,Cy\n,Bo", {"side_by_side": False}, ["Ana"]),
        ("Ana\nWaiting list\nBo", {"all_sections": True}, ["Ana", "Bo"]),
        ("Name,Elo\nAna,1\nBo,good\nCy,2", {"skipped_rows": [3]}, ["Ana", "Cy"]),
        ("Name,Elo\nAna,good", {"columns": {"rating": ""}}, ["Ana"]),
        ("First name,Last name\nAna,Reed", {"columns": {"family name": ""}}, ["Ana"]),
        ("First name,Last name,Tag\nAna,Reed,A1", {"columns": {"name": "Tag"}}, ["A1"]),
    ],
)
def test_a_choice_overrules_the_contents(text, chosen, expected):
    assert names(read(text, **chosen)) == expected


@pytest.mark.parametrize(
    ("file", "chosen", "words"),
    [
        ("Name,Club\nAna,Red", {"columns": {"name": "Nmae"}}, "did you mean|choose from: Name"),
        ("Name,Club\nAna,", {"columns": {"name": "Club"}}, r"column B \('Club'\) is empty"),
        ("Name,Club\nAna,Red", {"columns": {"club": "B"}}, "unknown field 'club'"),
        ("Name,Club\nAna,Red", {"columns": {"team": "B"}}, "only for a duplicate event"),
        ("Name,A,B\nAna,1,2", {"columns": {"seed": "B", "rating": "C"}}, "not both"),
        ("Name\nAna", {"header_row": 9}, "row 9 is empty"),
        ("Name\nAna", {"sheet": "2"}, "unknown sheet '2'"),
        ("Name,Club\n,North Side\n,Old Town", {}, "choose the column"),
        ("Ana\0\nBo\nCy\n", {}, "row 1: .* control character"),
        ("%PDF-1.7", {}, "a PDF file"),
        ('[{"name": "Ana"}]', {}, "a JSON file"),
        ("<html><p>Please sign in", {}, "no table"),
        ("<html><![what[<table>", {}, "no table"),
        ("<table>" + "<tr><td colspan=9999>" * 101, {}, "too many rows or cells"),
        ("Иван Петров\nАнна Смирнова".encode("cp1251"), {}, "save the roster as UTF-8"),
        ("山田太郎\n佐藤花子".encode("cp932"), {}, "save the roster as UTF-8"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause(file, chosen, words):
    with pytest.raises(InputError, match=words):
        read(file, **chosen)
