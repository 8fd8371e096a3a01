"""Help, languages, and mistakes on the command line."""

import json
import os
import re
import shlex
import subprocess
import sys

import click
import pytest
from click.shell_completion import ShellComplete
from click.testing import CliRunner
from rich.cells import cell_len

from shaizhong._cli import cli
from tests.support.terminal import complaint, printed

COMMANDS = [[], *([name] for name in cli.list_commands(click.Context(cli)))]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_help_has_examples_in_each_language(command):
    example = " ".join(["shaizhong", *command])
    assert example in printed(*command, "--help").partition("Examples:")[2]
    for language, heading in (("zh-Hans", "选项"), ("zh-Hant", "選項")):
        text, _, examples = printed(*command, "--help", "--lang", language).partition("例子：")
        assert heading in text
        assert example in examples
        assert max(map(cell_len, text.splitlines())) <= 80


@pytest.mark.parametrize("command", ["play", "score", "odds", "advise"])
@pytest.mark.slow
def test_the_examples_run(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if command == "advise":
        played = "Bo rolls 13356\nMei rolls 23555\nLan rolls 22446\nBo: 4x3\nMei: 5x5\nLan: open\n"
        (tmp_path / "evening.txt").write_text(
            f"game: dahua\nplayers: Bo, Mei, Lan\n{played}", "utf-8"
        )
    examples = re.findall(rf"^ +shaizhong ({command} .*?)(?:  .*)?$", printed(command, "-h"), re.M)
    assert len(examples) >= 3
    for example in examples:
        printed(*shlex.split(example), *["--quick"] * (command == "advise"))


@pytest.mark.parametrize("command", ["replay", "review"])
def test_a_closed_standard_input_is_refused(command, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(SystemExit, match="2"):
        cli([command, "-", "--lang", "en"])
    assert "Cannot read “-”" in capsys.readouterr().err


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_no_sentence_of_help_is_left_in_english(command):
    text = printed("--lang", "zh-Hans", *command, "--help")
    without_commands = re.sub(r"(shaizhong|python) .*?(  |$)", "", text, flags=re.M)
    assert re.findall(r"\b[A-Za-z]+ [a-z]+ [a-z]+", without_commands) == []


@pytest.mark.parametrize("language", ["en", "zh-Hans"])
def test_each_commands_help_starts_with_its_summary(language):
    listed = dict(re.findall(r"^  ([a-z]+)  +(.+)", printed("--help", "--lang", language), re.M))
    assert [[name] for name in listed] == COMMANDS[1:]
    for name, summary in listed.items():
        assert printed(name, "--help", "--lang", language).split("\n\n  ")[1].startswith(summary)


def test_a_narrow_window_leaves_no_summary_in_english():
    result = CliRunner().invoke(cli, ["--help", "--lang", "zh-Hans"], terminal_width=50)
    assert re.search("serve +[^ -~]", result.stdout)
    assert "Da Hua" not in result.stdout


@pytest.mark.parametrize(
    ("line", "offered"), [("p", ["play", "prune", "puzzle"]), ("play --sa", ["--save"])]
)
def test_the_shell_completes_commands_and_their_options(line, offered):
    *args, incomplete = line.split()
    completion = ShellComplete(cli, {}, "shaizhong", "")
    assert [item.value for item in completion.get_completions(args, incomplete)] == offered


@pytest.mark.slow
def test_help_starts_without_the_server_or_the_solver():
    script = (
        "import sys; from shaizhong._cli import cli; cli(['--help'], standalone_mode=False); "
        "print(*sys.modules)"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    modules = set(run.stdout.splitlines()[-1].decode().split())
    assert "shaizhong._cli.commands" in modules
    heavy = {"shaizhong._server", "shaizhong.solver", "numpy", "numba", "starlette", "sqlalchemy"}
    assert modules & heavy == set()


@pytest.mark.parametrize(
    ("env", "word"),
    [
        ({}, "Win"),
        ({"LANG": "de_DE.UTF-8"}, "Win"),
        ({"LANG": "zh_CN.UTF-8"}, "赏色"),
        ({"LANG": "zh_SG.GBK"}, "赏色"),
        ({"LANG": "zh_TW.UTF-8"}, "賞色"),
        ({"LANG": "en_GB.UTF-8", "LC_ALL": "zh_HK.UTF-8"}, "賞色"),
        ({"LANG": "fr_FR.UTF-8", "LANGUAGE": "fr:zh_CN:en"}, "赏色"),
    ],
)
def test_the_language_follows_the_locale_unless_it_is_given(env, word):
    assert word in printed("score", "zuilu", "12345", **env)
    assert "賞色" in printed("--lang", "zh-Hant", "score", "zuilu", "12345", **env)
    assert "Win" in printed("score", "zuilu", "12345", "--lang=en", **env)


@pytest.mark.parametrize(
    ("args", "english", "chinese"),
    [
        ("dahua", "no command “dahua”", "没有“dahua”这个命令"),
        ("play", "GAME is missing", "缺少 GAME"),
        ("play dahua --bots 12", "from 0 to 11", "0 到 11 的整数"),
        ("play dahua --rounds 0", "at least 1", "不小于 1"),
        ("play dahua --seed x", "whole number", "只能是整数"),
        ("play dahua --colour", "--colour", "没有 --colour"),
        ("play dahua --bots", "shaizhong play --help", "缺少值"),
        ("play dahua zuilu", "“zuilu” is left over", "多出了“zuilu”"),
        ("play dahua --rules club opening=any", "spaces goes in quotes", "要加引号"),
        ("odds dahua --dice 1 3 3 5 6 --call 3x3", "“3 3 5 6” is left over", "详见"),
        ("--lang fr", "'fr' is not one of", "--lang 的值不对"),
    ],
)
def test_a_mistake_gets_one_line(args, english, chinese):
    assert english in complaint(*args.split())
    assert chinese in complaint(*args.split(), LANG="zh_CN.UTF-8")


@pytest.mark.slow
def test_a_terminal_without_chinese_still_gets_dice_and_whole_json():
    def output(*args):
        command = [sys.executable, "-m", "shaizhong", "score", "zuilu", "11111", *args]
        env = os.environ | {"PYTHONIOENCODING": "ascii"}
        return subprocess.run(command, env=env, capture_output=True, check=True).stdout

    assert b"|   o   |" in output()
    assert json.loads(output("--json"))["name"] == "五星聚奎"
