"""Text, numbers, options and bots' names, as people give them."""

from typing import Annotated, Literal

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matchlog.core import InputError, UnsupportedError, find_game, game_names, open_table
from matchlog.core.bots import make_bot
from matchlog.core.catalog import parse_options
from matchlog.core.schema import convert
from matchlog.core.text import (
    MAX_FILE_BYTES,
    is_printable,
    parse_number,
    printable,
    quote,
    read_text,
)
from matchlog.core.wording import CodedText

VOLT = find_game("volt")
SEEDED = settings(derandomize=True, database=None, deadline=None)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", " \t\r\n"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    path = tmp_path / "file.txt"
    path.write_bytes(f"één{line_end}two{line_end}".encode(encoding))
    assert read_text(path) == "één\ntwo\n"


@pytest.mark.parametrize(
    ("size", "tail", "cause"),
    [(0, b"one\ncaf\xe9\n", "line 2: not UTF-8"), (MAX_FILE_BYTES, b"x", "larger than 8 MiB")],
)
def test_a_file_that_is_no_text_is_named(tmp_path, size, tail, cause):
    path = tmp_path / "file.txt"
    path.write_bytes(b" " * size + tail)
    with pytest.raises(InputError, match=f"file.txt.*{cause}"):
        read_text(path)


@pytest.mark.parametrize("word", ["", "x", "1.0", "1_0", "²", "-1", "1000001", "9" * 5000])
def test_only_a_plain_number_in_range_is_a_number(word):
    with pytest.raises(InputError, match=r"^a die must be") as caught:
        parse_number(word, "a die")
    assert len(str(caught.value)) < 100


@pytest.mark.parametrize("char", ["\x1b", "\n", "\x00", "\x9b", "\u2028", "\u202e", "\udcff"])
def test_what_could_steer_a_terminal_is_spelled_out(char):
    assert not is_printable(f"a{char}b")
    assert printable(f"a{char}b").isprintable()
    assert char not in quote(char)


def test_other_scripts_and_joined_emoji_are_left_alone():
    text = "Zoë 李 👩\u200d👩\u200d👧"
    assert is_printable(text)
    assert printable(text) == text


def test_a_game_is_found_in_any_case_and_a_slip_gets_a_suggestion():
    assert find_game(" VOLT ") is VOLT
    with pytest.raises(UnsupportedError, match="did you mean magic-maze"):
        find_game("magicmaze")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"players": 5}, "for 2 to 4 players, not 5"),
        ({"rules_version": 99}, "no rules version 99"),
        ({"options": {"max_round": 3}}, "did you mean max_rounds"),
        ({"options": {"max_rounds": "3"}}, "max_rounds: expected a whole number, got text"),
        ({"options": {"max_rounds": 10**30}}, "max_rounds: expected a whole number <="),
        ({"options": {"board": "arena.txt"}}, "send the file's text, not its name"),
    ],
)
def test_a_table_that_cannot_be_names_the_cause(table, cause):
    with pytest.raises(InputError, match=cause) as caught:
        open_table(VOLT, **table)
    assert isinstance(str(caught.value), CodedText)


class Shapes(msgspec.Struct, forbid_unknown_fields=True):
    size: int | str | None = None
    pair: Annotated[list[int], msgspec.Meta(min_length=2)] = []
    side: Literal["a", "b"] = "a"
    inner: "Inner | None" = None


class Inner(msgspec.Struct, forbid_unknown_fields=True):
    count: Annotated[int, msgspec.Meta(ge=1)]


@pytest.mark.parametrize(
    ("data", "english"),
    [
        ({"size": []}, "key size: expected a whole number or text, got a list"),
        ({"pair": [1]}, "key pair: expected a list of length >= 2"),
        ({"side": "c"}, "key side: unknown value 'c'"),
        ({"inner": {}}, "key inner: missing key 'count'"),
        ({"inner": {"count": 1, "x": 1}}, "key inner: unknown key 'x'"),
        ({"inner": {"count": 0}}, "key inner.count: expected a whole number >= 1"),
    ],
)
def test_each_of_msgspecs_errors_is_reworded_with_a_code(data, english):
    with pytest.raises(InputError) as caught:
        convert(data, Shapes, "key")
    assert str(caught.value) == english
    assert isinstance(str(caught.value).values["cause"], CodedText)


@pytest.mark.parametrize("text", ["[]", "{", "null", '{"a":' * 100_000], ids=lambda text: text[:5])
def test_options_are_a_json_object(text):
    with pytest.raises(InputError, match="not a JSON object"):
        parse_options(text)


@pytest.mark.parametrize("name", game_names())
@SEEDED
@given(data=st.data())
def test_any_value_of_an_option_gives_a_playable_table_or_a_message(name, data):
    game = find_game(name)
    key = data.draw(st.sampled_from(game.options_type.__struct_encode_fields__))
    try:
        table = open_table(game, options={key: data.draw(JSON)})
    except InputError as error:
        message = str(error)
    else:
        assert game.start(table, bytes(32), {})[0].result is None
        return
    assert key in message.replace(" ", "_")
    assert is_printable(message)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("genius", "unknown bot level"),
        ("no_such_module:bot", "cannot load"),
        ("math:no_such_name", "cannot load"),
        ("math:pi", "not a function"),
        (":", "cannot load"),
    ],
)
def test_a_bot_that_cannot_be_made_names_the_cause(name, cause):
    with pytest.raises(InputError, match=cause):
        make_bot(VOLT, name, 0)
