"""Every text that a page may show has words in every language, and only catalogues hold them."""

import ast
import json
import os
import re
import shutil
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

import pytest

from matchlog.core.catalog import game_folder, game_names
from matchlog.core.wording import LOCALES
from matchlog.v1.log_pb2 import Ruling
from matchlog_services.gateway.pages import PAGES
from tests.support.harness import ROOT

BOARDS = {name: game_folder(name) / "web" for name in game_names()}
LANGUAGES = sorted(folder.name for folder in (PAGES / "locales").iterdir() if folder.is_dir())
TRANSLATIONS = [language for language in LANGUAGES if language != "en"]
ENGLISH_CATALOGUES = {
    **{file.stem: file for file in PAGES.glob("locales/en/*.js")},
    **{name: folder / "locales/en/board.js" for name, folder in BOARDS.items()},
}
PLACEHOLDER = re.compile(r"\{(\w+)")
HANGUL = re.compile("[가-힣]")

# Prints a module's exports as JSON, in which a function is null.
PRINT_EXPORTS = """
const module = await import(process.argv[1]);
console.log(JSON.stringify({ ...module }, (_, one) => (typeof one === "function" ? null : one)));
"""


@cache
def calls_in(file):
    found = defaultdict(list)
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Call):
            found[getattr(node.func, "id", None) or getattr(node.func, "attr", "")].append(node)
    return found


def calls_of(function, file):
    return calls_in(file)[function]


@cache
def coded_calls():
    """The names of the values that each `coded(...)` in the source gives, by its code."""
    found = defaultdict(list)
    for file in [*ROOT.glob("libs/**/*.py"), *ROOT.glob("services/**/*.py")]:
        for call in calls_of("coded", file):
            values = {keyword.arg for keyword in call.keywords}
            is_literal = all(isinstance(argument, ast.Constant) for argument in call.args)
            assert is_literal, f"{file}:{call.lineno}: write the code as a literal"
            assert None not in values, f"{file}:{call.lineno}: name each value"
            found[call.args[0].value].append(values)
    return dict(found)


def server_templates(language):
    """Each (code, template, game) of a language. The game is None in the platform's catalogues."""
    files = dict.fromkeys(LOCALES.glob(f"{language}/*.json"))
    for game, folder in BOARDS.items():
        files |= dict.fromkeys(folder.glob(f"locales/{language}/server.json"), game)
    return [
        (code, template, game)
        for file, game in files.items()
        for code, template in json.loads(file.read_text(), object_pairs_hook=list)
    ]


def game_of(code):
    prefix = code.partition("/")[0]
    return prefix if prefix in BOARDS else None


@cache
def exports(file):
    if not shutil.which("node"):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("reading a catalogue needs Node.js")
    command = ["node", "--input-type=module", "--eval", PRINT_EXPORTS, file.as_uri()]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def catalogue(name, language="en"):
    english = ENGLISH_CATALOGUES[name]
    return exports(english.parents[1] / language / english.name)["default"]


def kinds(words, path=()):
    """The path of each entry, with whether it is a string, a function or a list."""
    if not isinstance(words, dict):
        return {(".".join(path), type(words).__name__)}
    return {kind for key, inner in words.items() for kind in kinds(inner, (*path, key))}


def sources():
    """The pages' and boards' files, other than their catalogues."""
    for folder in PAGES, *BOARDS.values():
        for file in folder.rglob("*.*"):
            if "locales" not in file.relative_to(folder).parts:
                yield file


@cache
def bindings(file):
    """A module's top-level names for a catalogue or a part of one: (catalogue, *keys) by name."""
    source, bound = file.read_text(), {}
    if file == PAGES / "lib/language.js":
        return {"catalogue": ("pages",)}
    for names, address in re.findall(r'^import \{([^}]*)\} from "([^"]*)"', source, re.MULTILINE):
        imported = Path(file.parent, address.replace("/static", str(PAGES))).resolve()
        for original, _, alias in (name.strip().partition(" as ") for name in names.split(",")):
            if loads_catalogue(imported) and original in bindings(imported):
                bound[alias or original] = bindings(imported)[original]
    declaration = r"^(?:export )?const (\w+|\{[^}]*\}) = (await loadCatalogue\(.*\)|[\w.]+);"
    for target, value in re.findall(declaration, source, re.MULTILINE):
        name, *keys = value.split(".")
        if loaded := re.search(r'loadCatalogue\("(\w+)"(?:, "/games/([\w-]+)")?', value):
            path = (loaded[2] or loaded[1],)
        elif name in bound:
            path = (*bound[name], *keys)
        else:
            continue
        if target.startswith("{"):
            for key, alias in re.findall(r"(\w+)(?:: (\w+))?", target):
                bound[alias or key] = (*path, key)
        else:
            bound[target] = path
    return bound


def loads_catalogue(file):
    return "loadCatalogue(" in file.read_text()


def keys_used(file):
    for name, path in bindings(file).items():
        yield path
        for keys in re.findall(rf"(?<![\w/-])(?<!\w\.){name}((?:\.\w+)+)", file.read_text()):
            yield (*path, *keys.split(".")[1:])


def exists(name, *keys):
    words = catalogue(name)
    for key in keys:
        if not isinstance(words, dict):
            break  # The rest is a method of a string or a list.
        if key not in words:
            return False
        words = words[key]
    return True


def test_no_service_refuses_a_call_in_plain_english():
    """`unavailable` and `malformed` give their causes a code. So does `coded`."""
    services = ("rules", "replay", "matchmaking", "gateway")
    folders = [*(ROOT / "services/matchlog_services" / name for name in services), ROOT / "libs"]
    plain = [
        f"{file}:{call.lineno}"
        for file in (file for folder in folders for file in folder.rglob("*.py"))
        for function in ("ServiceError", "denied", "invalid")
        for call in calls_of(function, file)
        if isinstance(call.args[-1], ast.Constant | ast.JoinedStr)
    ]
    assert plain == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_language_has_each_code_that_is_sent_once_and_no_other(language):
    """A game's codes must be in that game's folder."""
    translated = [(code, game) for code, _, game in server_templates(language)]
    sent = {(code, game_of(code)) for code in coded_calls()}
    assert sent - set(translated) == set(), "these codes have no words"
    assert set(translated) - sent == set(), "these codes are not sent"
    assert {one for one in translated if translated.count(one) > 1} == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_template_uses_only_the_values_that_are_sent(language):
    unknown = {
        (code, name)
        for code, template, _ in server_templates(language)
        for values in coded_calls().get(code, [])
        for name in set(PLACEHOLDER.findall(template)) - values
    }
    assert unknown == set()


def test_the_language_switch_offers_each_folder():
    assert sorted(exports(PAGES / "locales/languages.js")["LANGUAGES"]) == LANGUAGES


@pytest.mark.parametrize("name", ENGLISH_CATALOGUES)
@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_catalogue_has_the_same_keys_as_the_english_one(language, name):
    assert kinds(catalogue(name, language)) == kinds(catalogue(name))


def test_every_key_that_a_page_uses_exists():
    used = {path for file in sources() if file.suffix == ".js" for path in keys_used(file)}
    assert {name for name, *keys in used if keys} == set(ENGLISH_CATALOGUES)
    assert {path for path in used if not exists(*path)} == set()


def test_every_event_refusal_and_ruling_of_the_platform_has_words():
    log = list(ROOT.glob("libs/matchlog/log/*.py"))

    def first_arguments(function):
        given = [call.args[0] for file in log for call in calls_of(function, file) if call.args]
        return {one.value for one in given if isinstance(one, ast.Constant)}

    words = catalogue("pages")
    assert set(words["events"]) == {f"match/{name}" for name in first_arguments("_event")}
    assert set(words["refusals"]) == first_arguments("Refusal")
    assert set(words["rulings"]) == {
        kind.name for kind in Ruling.DESCRIPTOR.oneofs_by_name["kind"].fields
    }


def test_no_korean_is_outside_the_catalogues():
    assert [file for file in sources() if HANGUL.search(file.read_text())] == []
