"""A base with forms, and an extension over it, for tests of adoption and forms."""

from agent_profile.onec.checks.batch import check_files, source_files
from agent_profile.onec.editing.draft import Draft
from agent_profile.onec.editing.dump import Dump
from agent_profile.onec.editing.extensions.adoption import adopt
from agent_profile.onec.editing.extensions.creation import create_extension
from agent_profile.onec.editing.forms.body import EditableForm
from agent_profile.onec.editing.forms.creation import NewForm, create_form
from agent_profile.onec.metadata.workspace import Workspace
from tests.support.dumps import save, trade_configuration


class Sources:
    """``base`` and ``extension`` share one draft; ``save`` writes it and opens a fresh one."""

    def __init__(self, root, version="2.20"):
        self.root = root
        self.base = Dump(Draft(), trade_configuration(root / "cf", version))
        self.extension = create_extension(self.base, root / "cfe" / "Расширение", "Расширение", "Расш_")

    def save(self):
        changes = save(self.base.draft)
        self.base = Dump(Draft(), self.base.root.path)
        self.extension = Dump(self.base.draft, self.extension.root.path, base=self.base, adopter=adopt)
        return changes

    def new_form(self, owner, name, **arguments):
        return EditableForm(
            create_form(self.base, self.base.require(owner) if owner else None, NewForm(name, **arguments))
        )

    def adopt(self, name):
        return adopt(self.extension, self.base.require(name))

    def findings(self):
        self.save()
        found = check_files(Workspace.open(self.root), source_files([self.root]))
        return [(finding.code, str(finding.message)) for finding in found]

    def errors(self):
        self.save()
        found = check_files(Workspace.open(self.root), source_files([self.root]))
        return [(finding.code, str(finding.message)) for finding in found if finding.severity == "error"]


def tags(element):
    return [child.local for child in element.children]


def rewrite(path, old, new):
    data = path.read_bytes()
    old, new = (text.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode() for text in (old, new))
    assert old in data
    path.write_bytes(data.replace(old, new, 1))
