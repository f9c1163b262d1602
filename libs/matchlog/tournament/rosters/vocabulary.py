"""What headers, headings and answers say, in the languages that rosters commonly come in.

These words are evidence, which the file's contents can overrule. A file in any other language is
read by its contents alone.
"""

# ruff: noqa: RUF001 (the words are in many alphabets)

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

NAME, GIVEN_NAME, INFIX, FAMILY_NAME = "name", "given name", "infix", "family name"
ID, TEAM, RATING, SEED = "id", "team", "rating", "seed"
OTHER = "other"
"""Of a column that is about something else, or somebody else."""

TRUSTED = 2.5
"""The least weight of a header that says that the players' names are below it."""

_UNSPACED = re.compile("[\u3040-\u9fff가-힣]")
_NUMBERING = re.compile(r"^\d+ | ?\d+$| [a-z]$")


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    """The words alone, in lower case and without accents."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    composed = unicodedata.normalize("NFC", "".join(letters)).casefold()
    return " ".join(re.findall(r"[^\W_]+", composed))


class Words:
    """Phrases with commas between. Those of `alone` mean something else inside a longer text."""

    def __init__(self, phrases: str, alone: str = "") -> None:
        plain = [_plain(phrase) for phrase in phrases.split(",")]
        keys = [_plain(phrase).replace(" ", "") for phrase in f"{phrases},{alone}".split(",")]
        self._keys = list(filter(None, keys))
        spelled = (p if _UNSPACED.match(p) else rf"\b{p}\b" for p in plain)
        self._pattern = re.compile("|".join(spelled).replace(" ", " ?"))

    def rank(self, plain: str) -> int | None:
        key = plain.replace(" ", "")
        return self._keys.index(key) if key in self._keys else None

    def is_all_of(self, plain: str) -> bool:
        return self.rank(plain) is not None

    def is_in(self, plain: str) -> bool:
        return bool(self._pattern.search(plain))


_NAMES = Words(
    "name, player name, full name, 이름, 성명, 선수명, 선수 이름, 참가자명, 참가자 이름,"
    " display name, participant name, member name, attendee name, names, 성함, 실명, nom,"
    " nom complet, nombre, nombre completo, nome, nome completo, spielername, naam, namn, navn,"
    " nimi, jméno, nama, họ tên, họ và tên, ad soyad, фио, имя, 氏名, 名前, お名前, 姓名,"
    " 名字, call you, heißt du, te llamas"
)
_PEOPLE = Words(
    "player, participant, entrant, 참가자, 선수, 플레이어, players, participants, entrants,"
    " attendee, attendees, 참석자, 신청자, spieler, teilnehmer, joueur, joueurs, jugador,"
    " jugadores, jogador, participante, participantes, giocatore, speler, игрок, участник, 参加者,"
    " 選手, 选手"
)
_NICKNAMES = Words(
    "nickname, 닉네임, gamertag, gamer tag, user name, screen name, handle, alias, 별명, pseudo,"
    " apodo, spitzname, ник, ニックネーム, 昵称",
)
_GIVEN_NAMES = Words(
    "first name, given name, forename, first names, given names, forenames, vorname, prénom,"
    " voornaam, förnamn, fornavn, etunimi, imię",
    alone="first, 名",
)
_INFIXES = Words("tussenvoegsel")
_FAMILY_NAMES = Words(
    "last name, family name, surname, nachname, familienname, nom de famille, apellido, apellidos,"
    " sobrenome, cognome, achternaam, efternamn, etternavn, sukunimi, nazwisko, příjmení, soyad,"
    " фамилия",
    alone="last, 성, 姓",
)
_IDS = Words(
    "id, player id, member id, participant id, student id, member number, member no, 아이디,"
    " 회원번호, 학번, 사번, 선수번호, 참가번호, membership number, student number, fide id,"
    " mitgliedsnummer"
)
_TEAMS = Words(
    "team, team name, 팀, 팀명, 팀 이름, 소속팀, mannschaft, équipe, equipo, squadra, チーム"
)
_RATINGS = Words("rating, elo, 레이팅, rtg, dwz, рейтинг, レーティング")
_SEEDS = Words("seed, seeding, 시드")
_OTHERS = Words(
    "club, school, company, city, country, event, ticket, order, item, lineitem, product, file,"
    " game, deck, buyer, billing, parent, guardian, emergency, partner, friend, opponent, captain,"
    " coach, email, e mail, phone, address, timestamp, date, time, status, role, type, notes,"
    " waiting list, 소속, 학교, 보호자, 입금자, 추천인, 연락처, 이메일, 타임스탬프, 구분, 비고,"
    " verein, ville, ciudad"
)
_BUYERS = Words(
    "buyer, billing, order, parent, guardian, emergency, partner, friend, 보호자, 입금자"
)

_WAITING = (
    "waiting list, wait list, waitlisted, reserves, reserve list, standby, substitutes, maybe,"
    " spectator, spectators, staff, volunteer, volunteers, cancelled, canceled, withdrawn,"
    " declined, not attending, not going, not coming, can't make it, 대기, 대기자, 관람, 관전,"
    " 스태프, 운영진, 취소, 불참, warteliste, nachrücker, zuschauer, storniert, abgesagt,"
    " liste d'attente, annulé, spectateur, lista de espera, suplentes, cancelado, espectador,"
    " lista d'attesa, wachtlijst, лист ожидания, キャンセル, 補欠, 見学, 候补"
)
_NOT_PLAYING = Words(f"{_WAITING}, refunded, rejected, no show, watching, 환불, 미참석", "waiting")
_SECTIONS = Words(_WAITING, alone="waiting, reserve, subs, 예비, 후보, reservas, riserve, резерв")
_WAITING_LISTS = Words(
    "waiting list, wait list, reserve list, 대기자, 대기 명단, warteliste, liste d'attente,"
    " lista de espera"
)
_TITLES = Words(
    "open, cup, league, tournament, championship, night, list, roster, sign up, sign ups, 대회,"
    " 모임, 명단, 리그, turnier, tournoi, torneo, liste, lista"
)
_FREE_PLACES = Words(
    "open, free, empty, tbd, tba, your name, your name here, 빈자리, 공석, frei, libre"
)
_ATTENDANCE = Words("attend, attending, coming, going, playing, rsvp, 참석, 참가 여부")
_NO = Words("no, false, 아니요, 아니오, nein, non, não, нет, いいえ", alone="n, x")
_YES = Words("yes, true, 예, 네, ja, oui, sí, sim, да, はい", alone="y, o")
_STOCK_ANSWERS = Words("attending, going, paid, anonymous, guest, male, female, 남, 여, 참가, 참석")
_TOTAL = re.compile(
    r"((grand |sub)?total|합계|총계|계|총원|summe|gesamt|итого|合計|合计)(:? ?\d++( ?\w+)?|:)?"
    r"|총 ?\d+ ?명",
    re.IGNORECASE,
)

# The field, the weight of a header that is just such a word, and of one that mentions it.
_HEADERS = (
    (_GIVEN_NAMES, GIVEN_NAME, 3.7, 2.8),
    (_FAMILY_NAMES, FAMILY_NAME, 3.7, 2.8),
    (_INFIXES, INFIX, 3.7, 2.8),
    (_NICKNAMES, NAME, 2.7, TRUSTED),
    (_NAMES, NAME, 4.0, 2.6),
    (_RATINGS, RATING, 4.0, 1.0),
    (_TEAMS, TEAM, 4.0, 1.0),
    (_IDS, ID, 4.0, 0.0),
    (_SEEDS, SEED, 4.0, 0.0),
    (_OTHERS, OTHER, 0.0, 0.0),
    (_PEOPLE, NAME, 3.8, 1.5),
)


class Meaning(NamedTuple):
    field: str
    """Empty if the header says nothing that is known."""
    weight: float = 0
    """Of several headers for a field, the heaviest is the likeliest."""
    exact: bool = False

    @property
    def heads_names(self) -> bool:
        return self.field in (NAME, GIVEN_NAME) and self.weight >= TRUSTED

    @property
    def says_names(self) -> bool:
        return self.exact and self.heads_names


@lru_cache(maxsize=4096)
def meaning(header: str) -> Meaning:
    whole = _plain(header)
    if found := _exact(whole):
        return Meaning(OTHER) if found.field == NAME and header.endswith("#") else found
    parts = [_plain(part) for part in re.split(r"[(\[/?（]", header)]  # As in "이름 (Name)".
    if _GIVEN_NAMES.is_in(whole) and _FAMILY_NAMES.is_in(whole) and not _BUYERS.is_in(whole):
        return Meaning(NAME, 3.9)
    first = _mentioned(parts[0])
    if first.field != OTHER and (found := next(filter(None, map(_exact, parts)), None)):
        return Meaning(OTHER, 1) if _BUYERS.is_in(whole) else found
    if (found := _exact(stem(header))) and found.field == NAME:
        return Meaning(NAME, min(found.weight, 3.0))  # As in "Player 2".
    return first if first.field else _mentioned(whole)


def _exact(plain: str) -> Meaning | None:
    for words, field, weight, _ in _HEADERS:
        if (rank := words.rank(plain)) is not None:
            return Meaning(field, weight - rank / 1000, exact=True)
    return None


def _mentioned(plain: str) -> Meaning:
    field, weight = next(((f, w) for words, f, _, w in _HEADERS if words.is_in(plain)), ("", 0))
    if field in (NAME, GIVEN_NAME, FAMILY_NAME):
        personal = _PEOPLE.is_in(plain) or re.search(r"\b(your|full|real) name", plain)
        if _BUYERS.is_in(plain):
            return Meaning(OTHER, 1)
        if field == NAME and not personal and _TEAMS.is_in(plain):
            return Meaning(TEAM, 1)
        if field == NAME and not personal and _OTHERS.is_in(plain):
            return Meaning(OTHER)
        if field == NAME and personal:
            return Meaning(NAME, 3.0 if _NAMES.is_in(plain) else weight)
        if field == FAMILY_NAME and re.search(r"\b(and|und|et|y|e|en|и)\b", plain):
            return Meaning(NAME, 3.0)  # As in "First and last name".
    return Meaning(field, weight)


def stem(header: str) -> str:
    """What "Player 1" and "Player 2", or "Group A" and "Group B", have in common."""
    return _NUMBERING.sub("", _plain(header))


def is_stock_answer(text: str) -> bool:
    plain = _plain(text)
    return any(w.is_all_of(plain) for w in (_YES, _NO, _STOCK_ANSWERS, _PEOPLE, _NOT_PLAYING))


def says_not_playing(answer: str, question: str = "") -> bool:
    plain, asked = _plain(answer), _plain(question)
    if _NO.is_all_of(plain):
        return _ATTENDANCE.is_in(asked) and not _NOT_PLAYING.is_in(asked)
    if _YES.is_all_of(plain) or re.match(r"\d+ \d+ \d", plain):  # As under "Cancelled on".
        return len(asked.split()) <= 3 and _NOT_PLAYING.is_in(asked)
    return _NOT_PLAYING.is_all_of(plain) or (len(plain.split()) <= 4 and _NOT_PLAYING.is_in(plain))


def heads_non_players(heading: str) -> bool:
    """Whether it is like "Waiting list (2)"."""
    subject = _subject(heading)
    return _SECTIONS.is_all_of(subject) or _WAITING_LISTS.is_in(subject)


def heads_players(heading: str) -> bool:
    return _PEOPLE.is_all_of(_subject(heading))


def _subject(heading: str) -> str:
    bare = re.sub(r"(?<=\w) ?\(.*", "", heading)
    return re.sub(r" ?(명단|목록)$|(?<=player) list$", "", _plain(bare))


def has_title_word(text: str) -> bool:
    return _TITLES.is_in(_plain(text))


def is_free_place(text: str) -> bool:
    return _FREE_PLACES.is_all_of(_plain(text))


def is_total(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text))
