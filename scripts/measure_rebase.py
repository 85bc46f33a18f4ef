"""Makes controlled copies against one release of a configuration, then checks and rebases them against another.

Usage, from the repository: ``python scripts/measure_rebase.py [--methods N] [--seed N] OLD NEW``, both Designer
dumps. Each copy gets one random insertion, and every other one a replaced line too. ``git merge-file`` is the peer.
"""

import argparse
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from agent_profile.host.text import read_text, unix_lines
from agent_profile.onec.checks.batch import check_files
from agent_profile.onec.editing import modules
from agent_profile.onec.editing.draft import Draft
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.extensions.creation import create_extension
from agent_profile.onec.editing.extensions.interception import Target, intercept
from agent_profile.onec.editing.extensions.rebasing import rebase_module
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.schema import kinds
from agent_profile.onec.semantic.extensions.controlled import body_lines, read_copy, significant
from agent_profile.onec.syntax.bsl.lexer import apply_change_markers
from agent_profile.onec.syntax.bsl.outline import Method, outline
from tests.support.dumps import save

_WHOLE_STATEMENT = re.compile(r"\s*\w[\w.]* = [^\"|]*;\s*")


@dataclass(frozen=True)
class Sample:
    module: str
    name: str
    old: list[str]
    new: list[str]


def samples(old: Path, new: Path) -> list[Sample]:
    """Methods of common modules that both releases define once."""
    found = []
    for path in sorted(old.glob("CommonModules/*/Ext/Module.bsl")):
        if (new / path.relative_to(old)).exists():
            before, after = (bodies(folder / path.relative_to(old)) for folder in (old, new))
            found += [Sample(path.parts[-3], name, before[name], after[name]) for name in before if name in after]
    return found


def bodies(path: Path) -> dict[str, list[str]]:
    text = read_text(path)
    counts = Counter(method.name for method in outline(text))
    return {one.name: significant(body_lines(text, one)) for one in outline(text) if counts[one.name] == 1}


def make_copy(dump: Dump, sample: Sample, chance: random.Random) -> Path:
    assert dump.base
    owner = dump.base.require(f"CommonModule.{sample.module}")
    name = intercept(dump, Target(owner, kinds.MODULE, sample.name), "change")
    path = dump.use(owner).module_path()
    text, method = modules.module_text(dump, path), modules.find_method(dump, path, name)
    lines = body_lines(text, method)
    places = [0, *(index for index, line in enumerate(lines) if line.rstrip().endswith(";") and "//" not in line)]
    replaceable = [index for index, line in enumerate(lines) if _WHOLE_STATEMENT.fullmatch(line)]
    if replaceable and chance.random() < 0.5:
        index = chance.choice(replaceable)
        lines[index] = f"#Удаление\n{lines[index]}\n#КонецУдаления\n#Вставка\n\tНашаЗамена = 1;\n#КонецВставки"
    lines[chance.choice(places)] += "\n#Вставка\n\tНашаВставка = 1;\n#КонецВставки"
    modules.write_module(dump, path, text[: method.body_start] + "\n".join(lines) + text[method.body_end :])
    return path


def copy_of(text: str, sample: Sample) -> Method:
    return next(one for one in outline(text) if one.interceptor and one.interceptor.target == sample.name)


def compiled(text: str, sample: Sample) -> list[str]:
    return significant(body_lines(apply_change_markers(text), copy_of(text, sample)))


def git_merge(folder: Path, ours: list[str], old: list[str], new: list[str]) -> list[str] | None:
    for name, lines in (("ours", ours), ("old", old), ("new", new)):
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    done = subprocess.run(
        ["git", "merge-file", "-p", "ours", "old", "new"], cwd=folder, capture_output=True, check=False
    )
    return None if done.returncode else significant(done.stdout.decode().split("\n"))


def verdict(folder: Path, path: Path, base_text: str, sample: Sample) -> str:
    text = unix_lines(read_text(path))
    rebased, (outcome,) = rebase_module(text, base_text, only=sample.name)
    peer = git_merge(folder, compiled(text, sample), sample.old, sample.new)
    if outcome.status != "rebased":
        return f"left as {outcome.status}; git {'conflicts too' if peer is None else 'merges it'}"
    before, after = (read_copy(body_lines(one, copy_of(one, sample))) for one in (text, rebased))
    inserted = [[line for change in copy.changes for line in change.inserted] for copy in (before, after)]
    if after.vendor != sample.new or inserted[0] != inserted[1]:
        return "WRONG: rebased, but still drifted or with an insertion lost"
    if peer is None:
        return f"rebased{', marked for reading' * bool(outcome.adjacent)}; git conflicts"
    return f"rebased; git gives {'the same' if peer == compiled(rebased, sample) else 'another'} text"


def measure(old: Path, new: Path, count: int, seed: int, folder: Path) -> None:
    chance, everything = random.Random(seed), samples(old, new)
    changed = chance.sample([one for one in everything if one.old != one.new], count)
    unchanged = chance.sample([one for one in everything if one.old == one.new], count)
    dump = create_extension(Dump(Draft(), old / "Configuration.xml"), folder / "cfe", "Копии", "Кп_")
    paths = [make_copy(dump, sample, chance) for sample in changed + unchanged]
    save(dump.draft)
    findings = check_files(Workspace.open(folder, hints=[new]), sorted({*paths}))
    drifted = []
    for sample, path in zip(changed + unchanged, paths, strict=True):
        method = copy_of(read_text(path), sample)
        own = [one for one in findings if one.path == path and method.line <= one.line <= method.last_line]
        drifted.append(any(one.code == "controlled-copy-drift" for one in own))
    print(
        f"reported as drifted: {sum(drifted[:count])} of {count} changed, {sum(drifted[count:])} of {count} unchanged"
    )
    verdicts: Counter[str] = Counter()
    for sample, path in zip(changed, paths, strict=False):
        base_text = unix_lines(read_text(new / "CommonModules" / sample.module / "Ext" / "Module.bsl"))
        verdicts[verdict(folder, path, base_text, sample)] += 1
    for said, number in verdicts.most_common():
        print(f"{number:5} {said}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path)
    parser.add_argument("new", type=Path)
    parser.add_argument("--methods", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(arguments.old.resolve(), arguments.new.resolve(), arguments.methods, arguments.seed, Path(scratch))
