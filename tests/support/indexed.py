"""A project with its index, for tests that write modules and then ask about them."""

import textwrap

from agent_profile.onec.index.index import Index
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.syntax.bsl.outline import outline

FORM = "src/cf/Documents/РеализацияТоваров/Forms/ФормаДокумента/Ext/Form/Module.bsl"
DOCUMENT = "src/cf/Documents/РеализацияТоваров/Ext/ObjectModule.bsl"
MANAGER = "src/cf/Catalogs/Товары/Ext/ManagerModule.bsl"


def common(name, container="src/cf"):
    return f"{container}/CommonModules/{name}/Ext/Module.bsl"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode("utf-8-sig"))


def replace(path, old, new):
    data = path.read_bytes()
    assert old.encode() in data
    path.write_bytes(data.replace(old.encode(), new.encode()))


def register(root, name):
    """Gives a common module its descriptor and its place in the configuration, as a copy of one of the demo's."""
    descriptor = (root / "src/cf/CommonModules/УчетТоваров.xml").read_bytes()
    write(root, {f"src/cf/CommonModules/{name}.xml": descriptor.replace("УчетТоваров".encode(), name.encode())})
    entry = "<CommonModule>{}</CommonModule>".format
    replace(root / "src/cf/Configuration.xml", entry("УчетТоваров"), entry("УчетТоваров") + entry(name))


def indexed(root, files=()):
    write(root, dict(files))
    index = Index(Workspace.open(root), root.parent / f"index of {root.name}")
    index.update()
    return index


def brief(usages):
    """``Метод:line how``, with ``?`` for what is only probable."""
    return [f"{one.source.rpartition('.')[2]}:{one.line} {one.how}{'?' * one.probable}" for one in usages]


def every_answer(index):
    """The definition and the uses of each object, part and method, without what depends on the format's layout."""
    container = index.workspace.containers[0]
    names = [part.russian_name for subject in container.objects() for part in subject.walk()]
    for module in container.modules():
        names += [f"{module.name}.{method.name}" for method in outline(module.path.read_text(encoding="utf-8-sig"))]
    answers = set()
    for name in names:
        answers |= {(name, one.name, one.signature, one.summary, one.directive) for one in index.definitions(name)}
        for one in index.references(name):
            answers.add((name, one.source, one.how, one.probable))
    return answers
