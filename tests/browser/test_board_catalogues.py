"""Each game's catalogues have words for all that its rules can send, in every language."""

import re
from pathlib import Path

import pytest

import matchlog.games
from matchlog.core import Effect, Refusal, find_game
from matchlog.games.magic_maze.scenarios import LAST_SCENARIO, RULES
from matchlog.games.mine_map.cards import BONUSES, GEM_NAMES, SOURCES, SUPPORT_NAMES
from tests.browser.boards import NAMES, bare_page
from tests.browser.visitors import check_accessibility

GAMES = Path(matchlog.games.__file__).parent
CATALOGUES = sorted(
    (path.parts[-5].replace("_", "-"), path.parent.name)
    for path in GAMES.glob("*/web/locales/*/board.js")
)
UNFILLED = re.compile(r"undefined|null|NaN|[{}]")
SERVER_ENGLISH = "The server's English"
LEFT_OUT_OF_THE_STORY = {"volt": {"drafted"}, "mine-map": {"turn-began", "gem-laid"}}

QUESTIONS = {
    f"questions.{source}.{stage}": question.replace("{next_gem}", "{gem}")
    for source, bonus in SOURCES.items()
    for stage, (question, _) in enumerate(bonus.questions)
}
NEEDED_BY_THE_RULES = {
    "mine-map": [
        *QUESTIONS,
        *(f"bonuses.{card}" for card in BONUSES),
        *(f"gemNames.{gem}" for gem in GEM_NAMES),
    ],
    "magic-maze": [
        *(f"rules.{rule}" for rule in RULES),
        *(f"scenarios.{index}.0" for index in range(LAST_SCENARIO)),
    ],
}


async def entries(page, game, language):
    """A catalogue with no fallback, by dotted key. A function is given as its source."""
    return await page.evaluate(
        """async (address) => {
            const flat = (value, key) => typeof value === "object"
                ? Object.entries(value).flatMap(([name, one]) => flat(one, [...key, name]))
                : [[key.join("."), String(value)]];
            return Object.fromEntries(flat((await import(address)).default, []));
        }""",
        f"/games/{game}/locales/{language}/board.js",
    )


def samples(book, phrases, kind):
    """Each code with every label of its values."""
    for code, phrase in phrases.items():
        for turn in range(max(map(len, book.labels.values()))):
            numbers = [
                turn % len(book.labels[name]) if name in book.labels else 1
                for name in phrase.fields
            ]
            values = book.values(kind(code, tuple(numbers))) | {"text": "hello"}
            yield {"code": code, "values": values, "words": SERVER_ENGLISH}


@pytest.mark.parametrize(("name", "language"), CATALOGUES)
async def test_a_catalogue_has_words_for_everything(visitors, name, language):
    game = find_game(name)
    book, left_out = game.phrasebook, LEFT_OUT_OF_THE_STORY.get(name, set())
    page = await bare_page(visitors, game, language=language)
    await check_accessibility(page)

    found = await entries(page, name, language)
    assert [key for key in NEEDED_BY_THE_RULES.get(name, ()) if key not in found] == []

    shown = await page.evaluate(
        """async ([game, effects, refusals, options, names]) => {
            const board = await import(`/games/${game}/board.js`);
            return [
                ...effects.map((one) => [one.code, board.eventWords(one, names)]),
                ...refusals.map(({code, values, words}) =>
                    [code, board.refusalWords(code, values, names) ?? words]),
                ...options.map((name) => [name, board.optionWords()[name]?.label]),
            ];
        }""",
        [
            name,
            list(samples(book, book.effects, Effect)),
            list(samples(book, book.refusals, Refusal)),
            game.options_type.__struct_fields__,
            NAMES,
        ],
    )
    assert {code for code, words in shown if not words or UNFILLED.search(words)} == left_out
    # Only Magic Maze's board has English sentences of its own. The others show the server's.
    if language != "en" or name == "magic-maze":
        assert {code for code, words in shown if words == SERVER_ENGLISH} == set()


@pytest.mark.parametrize(
    "language",
    [language for name, language in CATALOGUES if name == "mine-map" and language != "en"],
)
async def test_a_translation_of_mine_map_names_every_support_card(visitors, language):
    page = await bare_page(visitors, find_game("mine-map"), language=language)
    lacking = """async (names) => {
        const { words } = await import("/games/mine-map/words.js");
        return names.filter((name) => words.support(name)?.length !== 2);
    }"""
    assert await page.evaluate(lacking, SUPPORT_NAMES) == []


async def test_the_english_of_mine_maps_cards_is_that_of_its_rules(visitors):
    page = await bare_page(visitors, find_game("mine-map"))
    expected = QUESTIONS | {f"bonuses.{card}": bonus.text for card, bonus in BONUSES.items()}
    english = await entries(page, "mine-map", "en")
    assert {key: english[key] for key in expected} == expected
