"""The manual's commands run, its links resolve, and it names every command."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from threatloom import Loom

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


def test_the_readme_and_the_tutorial_run(run, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    shell = "".join(blocks("README.md", "sh") + blocks("docs/tutorial.md", "sh"))
    printed = ""
    for command in re.findall(r"(?:^|&& )threatloom (?!serve)([^#\n]*)", shell, re.MULTILINE):
        result = run(*shlex.split(command))
        assert result.status == 0, (command, result.err)
        printed += result.out
    assert all(word in printed for word in ("Cinder Heron", "TG-4417", "REFUTED", "SUPPORTED"))
    assert "Harbourwatch" not in Path("campaign.json").read_text("utf-8")
    for code in blocks("docs/tutorial.md", "python"):
        exec(code, {})
    assert capsys.readouterr().out.endswith("supported\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    targets = re.findall(r"\]\((?!https?:)([\w./-]+)[#)]", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_names_every_command_and_only_real_methods(run):
    table = (ROOT / "docs/reference.md").read_text("utf-8").partition("## Settings")[0]
    rows = [line.split("|") for line in table.splitlines() if line.startswith("| `")]
    commands, methods = ({w for r in rows for w in re.findall(r"`(\w+)`", r[n])} for n in (1, 2))
    listed = run("--help").out.partition("Commands:")[2]
    assert commands == set(re.findall(r"^  (\w+)", listed, re.MULTILINE))
    assert [method for method in methods if not hasattr(Loom, method)] == []


def test_the_architecture_names_real_modules():
    modules = re.findall(r"`([\w/]+\.py)`", (ROOT / "docs/architecture.md").read_text("utf-8"))
    assert modules
    assert [name for name in modules if not (ROOT / "src/threatloom" / name).exists()] == []
