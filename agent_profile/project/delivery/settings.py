"""The platform, the base and the options that a project's ``.dev.env`` names."""

import re
from pathlib import Path

from agent_profile.core.catalogue import phrase, t
from agent_profile.core.errors import UserError
from agent_profile.host import paths
from agent_profile.onec.platform.command_line import extra_arguments
from agent_profile.onec.platform.discovery import (
    Installation,
    current_system,
    find_installations,
    installations_at,
    version_of,
)
from agent_profile.onec.platform.driver import Options
from agent_profile.onec.platform.infobases import DATABASE_FILE, Infobase, listed_bases, parse_connection
from agent_profile.onec.platform.repository import Repository
from agent_profile.onec.platform.versions import dotted, parse_version
from agent_profile.project.base_role import base_role
from agent_profile.project.project import Project

_ARGUMENT_KEYS = ("PLATFORM_ARGS", "IBCMD_ARGS", "IBCMD_CONFIG")


class NoPlatform(UserError):
    """Nothing is installed, as opposed to a setting that is wrong."""


def installation(project: Project, *, dry: bool = False) -> Installation:
    """The platform that commands use. A dry run needs none, and shows where it would be."""
    typed = project.env.get("PLATFORM_PATH")
    if typed and project.trusted:
        found = installations_at(paths.resolve(project.root, typed))
    else:
        # An untrusted project may choose among the platforms installed in the usual places, and name no other.
        named = Path(typed.replace("\\", "/"))
        found = [one for one in find_installations() if not typed or named in (one.folder, one.folder / "bin")]
    if not dry:
        for key in filter(project.env.get, _ARGUMENT_KEYS if found else ("PLATFORM_PATH", *_ARGUMENT_KEYS)):
            project.require_trust(key)
    if found:
        return _fitting(project, found, dry)
    if dry:
        return _imagined(typed)
    raise (
        UserError(phrase("delivery.bad_platform_path", path=typed))
        if typed
        else NoPlatform(phrase("delivery.no_platform"))
    )


def infobase(project: Project, *, dry: bool = False) -> Infobase:
    """``INFOBASE_PATH`` may be a folder, ``server\\name`` or a connection string copied from the launcher."""
    env = project.env
    typed = env.get("INFOBASE_PATH").strip()
    if not typed and dry:
        return Infobase("file", "<INFOBASE_PATH>", env.get("IB_USER"), env.get("IB_PASSWORD"))
    if not typed:
        raise UserError(phrase("delivery.no_infobase"))
    base = parse_connection(typed)
    if base is None and re.match(r"\w+\s*=|https?://", typed, re.IGNORECASE):
        raise UserError(phrase("delivery.bad_connection"))
    base = base or Infobase(env.choice("INFOBASE_KIND", ("file", "server"), "file"), typed)
    if base.kind == "server":
        location = base.location if "://" in base.location else base.location.replace("/", "\\")
        if not re.fullmatch(r"[^\\]+\\[^\\]+", location):
            raise UserError(phrase("delivery.bad_server", value=base.location))
    else:
        folder = paths.resolve(project.root, base.location)
        location = str(folder.parent if folder.name.lower() == DATABASE_FILE.lower() else folder)
    return Infobase(base.kind, location, env.get("IB_USER", base.user), env.get("IB_PASSWORD", base.password))


def describe_target(project: Project, *, dry: bool = False) -> str:
    """What a person is shown before a base is changed."""
    base = infobase(project, dry=dry)
    role = base_role(project) or t("delivery.role_unset")
    kind = phrase(f"delivery.kind_{base.kind}")
    return t("delivery.target", base=base.location, kind=kind, user=base.user or "—", role=role)


def release_folder(project: Project) -> Path:
    return project.env.location("RELEASE_PATH") or project.root / "build"


def options(project: Project, *, own_base: bool) -> Options:
    """A throw-away base is bound to no repository."""
    env = project.env
    return Options(
        prefer_ibcmd=paths.fold(env.get("IBCMD_CONFIG")) not in ("", "false", "0", "no", "off", "нет"),
        designer_arguments=extra_arguments(env.items("PLATFORM_ARGS")),
        ibcmd_arguments=extra_arguments(env.items("IBCMD_ARGS")),
        repositories=repositories(project) if own_base else {},
        timeout=env.number("PLATFORM_TIMEOUT", 0),
    )


def repositories(project: Project) -> dict[str, Repository]:
    """``REPOSITORY_PATH`` belongs to the project's target, ``REPOSITORY_PATH_<Name>`` to that extension."""
    env = project.env
    names = [extension.name for extension in project.workspace.extensions]
    target = env.get("EXTENSION_NAME")
    target = next((name for name in names if paths.fold(name) == paths.fold(target)), target)
    addresses = {name: env.get(f"REPOSITORY_PATH_{name.upper()}") for name in names}
    addresses[target] = addresses.get(target) or env.get("REPOSITORY_PATH")
    return {
        name: Repository(
            address if "://" in address else str(paths.resolve(project.root, address)),
            env.get("REPOSITORY_USER"),
            env.get("REPOSITORY_PASSWORD"),
        )
        for name, address in addresses.items()
        if address
    }


def _fitting(project: Project, found: list[Installation], dry: bool) -> Installation:
    """Among several, the version that the launcher pins for this base comes first, since a cluster takes no other."""
    minimum = parse_version(project.env.get("PLATFORM_VERSION"))
    fitting = [one for one in found if one.reaches(minimum)]
    if not fitting and not dry:
        raise UserError(phrase("delivery.below_minimum", found=found[0].label, needed=dotted(minimum)))
    if len(fitting) > 1 and project.env.get("INFOBASE_PATH"):
        key = infobase(project).key
        pinned = next((parse_version(it.version) for it in listed_bases() if it.base and it.base.key == key), ())
        fitting.sort(key=lambda one: (one.version[: len(pinned)] != pinned, one.designer is None))
    return (fitting or found)[0]


def _imagined(typed: str) -> Installation:
    named = Path(typed)
    folder = named.parent if named.suffix.lower() == ".exe" else named
    windows = current_system() == "windows"
    programs = folder / "bin" if windows and typed and folder.name.lower() != "bin" else folder
    designer, thin_client, ibcmd = (programs / (name + ".exe" * windows) for name in ("1cv8", "1cv8c", "ibcmd"))
    return Installation(folder, version_of(folder), designer, thin_client, ibcmd)
