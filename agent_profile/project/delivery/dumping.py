"""From a base to the sources. The platform never writes into the project.

It keeps a dump of its own in the profile, which makes later dumps incremental however the sources
were edited or switched in between. The sources are brought level with it once every dump has succeeded.
"""

import asyncio
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from agent_profile.core.catalogue import phrase
from agent_profile.core.errors import UserError
from agent_profile.host.moves import Move, apply_moves
from agent_profile.host.paths import child, fold
from agent_profile.host.text import read_text
from agent_profile.host.windows import patiently
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.platform import operations
from agent_profile.onec.platform.repository import is_root
from agent_profile.onec.schema import kinds
from agent_profile.project.delivery import targets
from agent_profile.project.delivery.base_content import content_of
from agent_profile.project.delivery.base_state import Held, mirror_folder, read_state, state_path, write_state
from agent_profile.project.delivery.delivery import Delivery, on_project_base
from agent_profile.project.delivery.fingerprint import DUMP_INFO, Stamp, digest_of, fingerprint
from agent_profile.project.delivery.source_sync import plan_moves, refuse_uncommitted, with_dump_info
from agent_profile.project.delivery.steps import Report, Request, Step
from agent_profile.project.project import Project
from agent_profile.project.source_folders import source_folder

OBJECT_LIST = "repoobjects.txt"


@dataclass(frozen=True)
class Dump:
    extension: str
    folder: Path
    files: dict[str, Stamp]
    token: str


async def dump_sources(project: Project, target: str, request: Request) -> Report:
    report = Report()
    with on_project_base(project, request, report, changes=False) as delivery:
        if fold(target) in targets.ALL:
            extensions = ["", *(project.env.items("EXTENSION_NAMES") or await installed_extensions(delivery))]
        else:
            extensions = [targets.extension_named(project, target)]
        await dump_whole(delivery, extensions)
    return report


async def dump_listed(project: Project, objects: Sequence[str], extension: str, request: Request) -> Report:
    """The objects named, else those of ``repoobjects.txt``, else everything that changed."""
    extension = targets.extension_named(project, extension)
    lists = (child(folder, OBJECT_LIST) for folder in (project.root, source_folder(project, extension)))
    if not objects and (listing := next(filter(Path.is_file, lists), None)):
        objects = [line for line in map(str.strip, read_text(listing).splitlines()) if line and line[0] not in "#/"]
    names = [full_name(project, name) for name in objects]
    report = Report()
    with on_project_base(project, request, report, changes=False) as delivery:
        await (dump_objects(delivery, names, extension) if names else dump_whole(delivery, [extension]))
    return report


def full_name(project: Project, typed: str) -> str:
    """``Справочник.Товары`` from any spelling. The object may be one that the sources do not have yet."""
    parts = typed.strip().split(".")
    if is_root(typed):
        return kinds.CONFIGURATION.russian
    found = [kinds.find(word) for word in parts[::2]]
    if len(parts) % 2 or not all(found) or not all(re.fullmatch(r"\w+", name) for name in parts[1::2]):
        raise UserError(phrase("delivery.bad_object_name", name=typed))
    if known := project.workspace.find(typed.strip()):
        return known.russian_name
    return ".".join(f"{kind.russian}.{name}" for kind, name in zip(filter(None, found), parts[1::2], strict=True))


async def installed_extensions(delivery: Delivery) -> list[str]:
    with delivery.step("list-extensions") as step:
        names, outcome = await delivery.driver.extension_names()
        delivery.accept(step, outcome)
        step.detail = ", ".join(names)
    return [one.name for one in delivery.project.workspace.extensions] if delivery.dry else names


async def dump_whole(delivery: Delivery, extensions: Sequence[str], *, remember: bool = True) -> None:
    """Without ``remember`` the base is about to be thrown away, and so is its dump."""
    project = delivery.project
    extensions = [targets.extension_named(project, name) if name else "" for name in extensions]
    folders = {name: source_folder(project, name) for name in extensions}
    for folder in folders.values():
        await asyncio.to_thread(refuse_uncommitted, folder)
    dumps = []
    for extension in extensions:
        with delivery.step("dump", extension) as step:
            dumps.append(await _dump(delivery, step, extension, remember))
    if delivery.dry:
        return
    with delivery.step("write-sources") as step:
        moves = []
        for dump in dumps:
            folder, held = folders[dump.extension], read_state(state_path(delivery.driver.base, dump.extension))
            old = await asyncio.to_thread(fingerprint, folder, held.files if held else None)
            planned = await asyncio.to_thread(plan_moves, dump.folder, dump.files, folder, old, lambda _: True)
            moves += with_dump_info(planned, dump.folder, folder)
        await _write(delivery, step, moves)
        for dump in dumps if remember else ():
            # Being in the base does not make code checked or applied, unless it is just as we left it there.
            path = state_path(delivery.driver.base, dump.extension)
            held = read_state(path)
            stage = held.stage if held and dump.token and held.token == dump.token else "loaded"
            write_state(path, Held(dump.files, dump.token, stage))
    delivery.report.extensions = list(filter(None, extensions))


async def dump_objects(delivery: Delivery, names: Sequence[str], extension: str) -> None:
    if any(map(is_root, names)):
        await dump_whole(delivery, [extension])
        return
    driver, folder = delivery.driver, source_folder(delivery.project, extension)
    dumped = driver.new_folder("objects")
    with delivery.step("dump", extension) as step:
        await delivery.require(step, operations.dump_objects(dumped, names, driver.new_path("objects.txt"), extension))
        if delivery.dry:
            return
        new = await asyncio.to_thread(fingerprint, dumped)
        written = set(map(fold, new))
        if absent := [name for name in names if fold(_descriptor(name)) not in written]:
            step.fail(phrase("delivery.not_dumped", names=", ".join(absent[:5])))
    with delivery.step("write-sources") as step:
        path = state_path(driver.base, extension)
        held = read_state(path)
        old = await asyncio.to_thread(fingerprint, folder, held.files if held else None)

        def covers(name: str) -> bool:
            return f"{name.partition('/Ext/')[0]}.xml" in new

        await _write(delivery, step, await asyncio.to_thread(plan_moves, dumped, new, folder, old, covers))
        if held:
            held.files = {name: stamp for name, stamp in held.files.items() if not covers(name)} | new
            write_state(path, held)
    if any(not old.get(_descriptor(".".join(name.split(".")[:2]))) for name in names):
        delivery.note(phrase("delivery.new_object_needs_root"))


async def _dump(delivery: Delivery, step: Step, extension: str, remember: bool) -> Dump:
    driver = delivery.driver
    mirror = mirror_folder(driver.base, extension) if remember else driver.new_path("dump")
    record = mirror.with_name(f"{mirror.name}.json")
    if delivery.dry:
        incremental = record.is_file()
        await delivery.require(
            step, (operations.dump_changes if incremental else operations.dump_all)(mirror, extension)
        )
        return Dump(extension, mirror, {}, "")
    # Asked first: if the base changes during the dump, the token is the one that turns out stale.
    token = (await content_of(driver, extension)).token if remember and not extension else ""
    before = read_state(record) if (mirror / DUMP_INFO).is_file() else None
    record.unlink(missing_ok=True)  # A dump that is interrupted is not built upon.
    outcome = await driver.run(operations.dump_changes(mirror, extension)) if before else None
    if outcome and (outcome.ok or (outcome.advice and not outcome.says("version"))):
        delivery.accept(step, outcome)
        step.detail = phrase("delivery.incremental")
    else:
        if mirror.exists():
            await asyncio.to_thread(patiently, lambda: shutil.rmtree(mirror))
        mirror.mkdir(parents=True)
        await delivery.require(step, operations.dump_all(mirror, extension))
    files = await asyncio.to_thread(fingerprint, mirror, before.files if before else None)
    _require_whole(step, mirror, files, extension)
    write_state(record, Held(files))
    return Dump(extension, mirror, files, digest_of(files) if extension else token)


def _require_whole(step: Step, folder: Path, files: dict[str, Stamp], extension: str) -> None:
    """A file absent from the dump is deleted from the sources, so the dump must have all that its root lists."""
    container = next((one for one in Workspace.open(folder).snapshot().containers if one.path == folder), None)
    if not (container and container.root.record.readable) or fold(targets.extension_of(container)) != fold(extension):
        step.fail(phrase("delivery.not_dumped", names="Configuration.xml"))
    written = set(map(fold, files))
    listed = (f"{kind.folder}/{name}.xml" for kind in kinds.ROOT_KINDS for name in container.names(kind))
    if absent := [path for path in listed if fold(path) not in written]:
        step.fail(phrase("delivery.not_dumped", names=", ".join(absent[:5])))


async def _write(delivery: Delivery, step: Step, moves: Sequence[Move]) -> None:
    writing = asyncio.ensure_future(asyncio.to_thread(apply_moves, moves, delivery.project.root))
    try:
        await asyncio.shield(writing)
    finally:
        await writing  # Even when cancelled: the dump must not be removed from under it.
        delivery.project.rediscover()
    step.files = [move.target for move in moves if move.target.name != DUMP_INFO]
    removed = sum(move.source is None for move in moves)
    step.detail = phrase("delivery.files_written", written=len(step.files) - removed, removed=removed)


def _descriptor(name: str) -> str:
    """The XML file of an object; attributes and commands are described in their owner's."""
    words = name.split(".")
    parts: list[str] = []
    for word, own_name in zip(words[::2], words[1::2], strict=False):
        kind = kinds.find(word)
        if kind is None or (parts and (kind not in kinds.FOLDER_KINDS or kind is kinds.COMMAND)):
            break
        parts += [kind.folder, own_name]
    return "/".join(parts) + ".xml"
