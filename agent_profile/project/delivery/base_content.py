"""What a base holds now, and the copy that is kept before anything not known to be ours is replaced."""

import asyncio
import filecmp
import hashlib
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from agent_profile.core.catalogue import phrase, t
from agent_profile.host.paths import fold
from agent_profile.onec.platform import operations
from agent_profile.onec.platform.driver import Driver
from agent_profile.onec.platform.outcome import Outcome
from agent_profile.onec.platform.versions import GENERATION_ID
from agent_profile.project.delivery.base_state import Held, copies_folder, mirror_folder
from agent_profile.project.delivery.delivery import Delivery
from agent_profile.project.delivery.fingerprint import UNKNOWN, digest_of, fingerprint, stamp_of
from agent_profile.project.delivery.steps import Step

NOTHING = "nothing"
_ZEROS = "0" * 40
_EMPTY_BASE = (_ZEROS, "2af84151e959af78eab1cb38d137eedf33543af5")  # The second is that of 8.5.4.


@dataclass(frozen=True)
class Content:
    """``token`` changes with every change that is saved, applied or not; it is empty if it could not be had.

    ``dump`` is the folder with an extension's files. A token that is no digest is a generation id.
    """

    token: str
    outcome: Outcome
    dump: Path | None = None
    is_digest: bool = True

    def matches(self, held: Held) -> bool:
        """Whether the base is as we last loaded or dumped it."""
        return bool(self.token) and (
            self.token == held.token or bool(self.dump and self.token == digest_of(held.files))
        )


async def content_of(driver: Driver, extension: str) -> Content:
    if extension:
        return await _extension_content(driver, extension)
    if driver.installation.reaches(GENERATION_ID):
        token, outcome = await driver.generation_id()
        if not outcome.is_declined:
            return Content(NOTHING if token in _EMPTY_BASE else token, outcome, is_digest=False)
    file = driver.new_path("main.cf")
    outcome = await driver.run(operations.save_binary(file))
    return Content(await asyncio.to_thread(_spent_digest, file) if outcome.ok and not driver.dry else "", outcome)


async def required_content(delivery: Delivery, step: Step, extension: str) -> Content:
    content = await content_of(delivery.driver, extension)
    delivery.accept(step, content.outcome)
    return content


async def has_unapplied(delivery: Delivery, step: Step, extension: str) -> bool | None:
    """Whether the saved configuration differs from that of the database. None if the platform will not say."""
    saved, applied = delivery.driver.new_path("saved"), delivery.driver.new_path("applied")
    outcome = await delivery.driver.run(operations.save_applied_binary(applied, extension))
    if outcome.is_declined:
        delivery.record(step, outcome)
        # An extension that was never applied has nothing to save.
        return True if outcome.says("no-extension") or _is_hollow(outcome) else None
    delivery.accept(step, outcome)
    digest = await asyncio.to_thread(_spent_digest, applied)
    await delivery.require(step, operations.save_binary(saved, extension))
    return digest != await asyncio.to_thread(_spent_digest, saved)


async def keep_copy(delivery: Delivery, step: Step, extension: str, name: str, *, changed: bool) -> None:
    """Save what is about to be replaced. That it ``changed`` since our last load is news to the user, so ask again."""
    folder = copies_folder(delivery.driver.base) / name
    file = folder / _dated("cfe" if extension else "cf")
    if delivery.dry:
        await delivery.require(step, operations.save_binary(file, extension))
        return
    if changed and delivery.request.permit:
        question = t("delivery.will_replace_changed", name=name, folder=folder)
        await delivery.request.permit(f"{delivery.report.target}\n{question}")
    folder.mkdir(parents=True, exist_ok=True)
    earlier = sorted(folder.iterdir())
    try:
        await delivery.require(step, operations.save_binary(file, extension))
    except BaseException:
        file.unlink(missing_ok=True)
        raise
    file = await asyncio.to_thread(_without_repeating, file, earlier)
    delivery.note(
        phrase("delivery.foreign_work_saved" if changed else "delivery.unknown_work_saved", name=name, path=file)
    )


def keep_dumped_files(driver: Driver, extension: str, name: str, held: Held, replaced: Sequence[str]) -> None:
    """What came from a dump is Designer's work too, and the sources may have dropped it with no commit."""
    mirror = mirror_folder(driver.base, extension)
    present = (path for path in replaced if (mirror / path).is_file())
    if dumped := [path for path in present if stamp_of(mirror / path).digest == held.files.get(path, UNKNOWN).digest]:
        folder = copies_folder(driver.base) / name
        folder.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(folder / _dated("zip"), "x", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in dumped:
                archive.write(mirror / path, path)


def _dated(suffix: str) -> str:
    return f"{datetime.now():%Y%m%d-%H%M%S-%f}.{suffix}"


async def _extension_content(driver: Driver, extension: str) -> Content:
    """Designer's generation id of an extension stays the same until a change is applied, so its files are taken."""
    folder = driver.new_folder("extension")
    outcome = await driver.run(operations.dump_all(folder, extension))
    if outcome.planned or outcome.advice:
        return Content("", outcome)
    if outcome.ok:
        return Content(digest_of(await asyncio.to_thread(fingerprint, folder)), outcome, folder)
    if outcome.says("no-extension") or _is_hollow(outcome):
        return Content(NOTHING, Outcome(outcome.command))
    names, listing = await driver.extension_names()
    if listing.ok and fold(extension) not in map(fold, names):
        return Content(NOTHING, listing)
    return Content("", outcome)


def _is_hollow(outcome: Outcome) -> bool:
    """Rolled back before it was ever applied, an extension stays in the list with no content."""
    return any(f"ConfigCAS/{_ZEROS}" in line.replace("\\", "/") for line in outcome.answer)


def _without_repeating(file: Path, earlier: Sequence[Path]) -> Path:
    """A retry would save the same bytes again."""
    if earlier and filecmp.cmp(earlier[-1], file, shallow=False):
        file.unlink()
        return earlier[-1]
    return file


def _spent_digest(file: Path) -> str:
    """The file, which may be a gigabyte, is removed."""
    with file.open("rb") as opened:
        digest = hashlib.file_digest(opened, "sha256").hexdigest()
    file.unlink()
    return digest
