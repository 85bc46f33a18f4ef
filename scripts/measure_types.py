"""Count the member accesses of a configuration whose receiver has a known type.

    python scripts/measure_types.py DUMP [--every N] [--unknown N]

An access is a name after a dot, in code that its module compiles. ``--unknown`` lists the commonest first names of
the chains that have an access to a value of unknown type.
"""

import argparse
from collections import Counter
from pathlib import Path

from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.semantic.bsl.model import ModuleModel
from agent_profile.onec.syntax.bsl import tree
from agent_profile.onec.syntax.bsl.walking import walk


def receivers(model: ModuleModel) -> dict[int, tuple[str, str]]:
    """For the offset of each access: how well its receiver is known, and the name with which its chain begins."""
    found = {}
    for chain in walk(routine for routine in model.tree.routines if routine.targets):
        if not isinstance(chain, tree.Chain):
            continue
        for receiver, step in zip((chain.head, *chain.steps), chain.steps, strict=False):
            if isinstance(step, tree.Member):
                value = model.value_of(receiver)
                grade = "unknown"
                if value and value.types:
                    grade = "declared" if value.is_declared else "certain"
                found[step.start] = grade, getattr(chain.head, "name", "")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dump", type=Path)
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("--unknown", type=int, default=0)
    options = parser.parse_args()
    root = options.dump.resolve()
    workspace = Workspace.open(root).snapshot()
    grades, unknown = Counter[str](), Counter[str]()
    for path in sorted(root.rglob("*.bsl"))[:: options.every]:
        found = receivers(ModuleModel(workspace, path)).values()
        grades.update(grade for grade, _ in found)
        unknown.update(name for grade, name in found if grade == "unknown")
    print(f"{grades.total()} accesses")
    for grade in ("certain", "declared", "unknown"):
        print(f"{grade:9} {grades[grade]:8} {grades[grade] / max(grades.total(), 1):6.1%}")
    for name, count in unknown.most_common(options.unknown):
        print(f"{count:8} {name}")


if __name__ == "__main__":
    main()
