"""Calls to the test base's inventoried routes: which ones only read, dry runs before writes, bounded waiting."""

import asyncio
import hashlib
import json
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import quote

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.errors import Refused, UserError
from agent_profile.core.similar_names import closest
from agent_profile.host.files import read_json, write_json
from agent_profile.host.formats import require_version
from agent_profile.host.locks import in_turn
from agent_profile.host.paths import fold
from agent_profile.onec.live import inventory
from agent_profile.onec.live.inventory import APPLY, PLACEHOLDER, Endpoint
from agent_profile.onec.live.publication import Answer, Publication, query_string, segment
from agent_profile.project.live.base import publication, state_file
from agent_profile.project.project import Project

TOKEN_HEADER = "X-Tool-Token"
FRESH_PAUSES = (2, 3, 5, 5, 5, 5, 5)
_FRESH_SECONDS = 24 * 3600
_DRY_RUN_SECONDS = 30 * 60
_VERBS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")

Nature = Literal["marked", "reading", "dry-run", "writing"]


class Notes:
    """Per project: routes marked as reading, routes that have answered, and dry runs not yet applied."""

    def __init__(self, project: Project) -> None:
        self._path = state_file(project, "routes.json")

    def get(self, section: str, key: str) -> Any:
        return self._read().get(section, {}).get(key)

    def set(self, section: str, key: str, value: object) -> None:
        with in_turn(self._path):
            document = self._read()
            kept = {name: old for name, old in document.get(section, {}).items() if name != key}
            write_json(self._path, document | {"version": 1, section: kept if value is None else kept | {key: value}})

    def _read(self) -> dict[str, Any]:
        document = read_json(self._path)
        require_version(self._path, document.get("version"), 1)
        return document

    def nature(self, route: Endpoint) -> Nature:
        """A mark is for the code that the user saw, and lapses when that changes."""
        if route.has_dry_run:
            return "dry-run"
        if route.writes != "yes" and self.get("reading", route.name) == route.digest:
            return "marked"
        return "reading" if route.writes == "no" else "writing"


def find_route(project: Project, typed: str) -> tuple[Endpoint, str]:
    """The route and the verb to send. The verb may be left out where an address has one method."""
    first, _, rest = typed.strip().partition(" ")
    verb, address = (first.upper(), rest) if rest and first.isalpha() else ("", typed)
    address = fold("/hs/" + address.strip().lstrip("/").removeprefix("hs/")).rstrip("/")
    known = inventory.routes(project.workspace.snapshot())
    there = [one for one in known if fold(one.address).rstrip("/") == address]
    found = [one for one in there if verb in ("", one.verb)] or [one for one in there if one.verb == "ANY"]
    if len(found) != 1 or (found[0].verb == "ANY" and verb not in ("", *_VERBS)):
        near = [one.name for one in there] or closest(typed, [one.name for one in known])
        raise UserError(phrase("live.no_route", route=typed[:200], near=", ".join(near) or "—"))
    return found[0], verb or found[0].verb.replace("ANY", "GET")


def mark_reading(project: Project, typed: str, marked: bool) -> Endpoint:
    route, _ = find_route(project, typed)
    if marked and route.writes == "yes":
        raise UserError(phrase("live.cannot_mark", route=route.name, evidence=route.code.evidence or APPLY))
    Notes(project).set("reading", route.name, route.digest if marked else None)
    return route


@dataclass(frozen=True)
class Call:
    project: Project
    base: Publication
    route: Endpoint
    verb: str
    target: str
    body: Mapping[str, Any] | None
    nature: Nature

    @classmethod
    def prepare(cls, project: Project, typed: str, params: Mapping[str, Any], body: Mapping[str, Any] | None) -> "Call":
        """``params`` fill the address's placeholders; the rest of them are the query."""
        base = publication(project)
        route, verb = find_route(project, typed)
        if any(fold(name.strip()) == APPLY for name in (*params, *(body or ()))):
            raise Refused(phrase("live.apply_in_arguments"))
        try:
            json.dumps([params, body], allow_nan=False)
        except ValueError as error:
            raise UserError(phrase("live.not_json")) from error
        values = {
            name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for name, value in params.items()
            if value is not None
        }
        if missing := [name for name in route.declared if name not in values and name != "*"]:
            raise UserError(phrase("live.missing_parameters", route=route.name, names=", ".join(missing)))

        def filled(match: re.Match[str]) -> str:
            steps = [values[match[1]]] if match[1] else filter(None, values.get("*", "").split("/"))
            return "/".join(map(segment, steps))

        path = quote(PLACEHOLDER.sub(filled, route.address), safe="/%")
        query = query_string({name: value for name, value in values.items() if name not in route.declared})
        return cls(project, base, route, verb, path + query, body, Notes(project).nature(route))

    @property
    def shown(self) -> str:
        body = "" if self.body is None else " " + json.dumps(self.body, ensure_ascii=False, sort_keys=True)
        return f"{self.verb} {self.base.url}{self.target}{body}"

    @property
    def _key(self) -> str:
        return hashlib.sha256(ascii((self.shown, self.base.user, self.route.digest)).encode()).hexdigest()

    def dry_run_answer(self) -> str:
        """What the dry run of this very call said. Raises if there was none lately."""
        done = Notes(self.project).get("dry_runs", self._key)
        if not done or time.time() - done["time"] > _DRY_RUN_SECONDS:
            raise Refused(phrase("live.dry_run_first"))
        return str(done["answer"])

    async def look(self, progress: Callable[[Text], None]) -> Answer:
        """A read or a dry run. The platform may take some 20 s to notice a new route."""
        notes, seen = Notes(self.project), f"{self.base.url} {self.route.name}"
        fresh = (
            not notes.get("answered", seen) and time.time() - self.route.source.path.stat().st_mtime < _FRESH_SECONDS
        )
        body = {**(self.body or {}), APPLY: False} if self.nature == "dry-run" else self.body
        answer = await self._send(body)
        for pause in FRESH_PAUSES if fresh else ():
            if not _is_unknown_route(answer):
                break
            progress(phrase("live.waiting_for_route", route=self.route.name))
            await asyncio.sleep(pause)
            answer = await self._send(body)
        if fresh and answer.status < 300:
            notes.set("answered", seen, True)
        if self.nature == "dry-run":
            done = None if answer.failure else {"time": time.time(), "answer": answer.text[:2000]}
            notes.set("dry_runs", self._key, done)
        return answer

    async def write(self) -> Answer:
        """Sent once, whatever comes of it. The dry run is used up first, so that a repeat needs a new one."""
        if self.nature != "dry-run":
            return await self._send(self.body)
        self.dry_run_answer()
        Notes(self.project).set("dry_runs", self._key, None)
        return await self._send({**(self.body or {}), APPLY: True})

    async def _send(self, body: object) -> Answer:
        token = self.project.env.get("HTTP_TOOLS_TOKEN")
        wanted = token and fold(TOKEN_HEADER) in map(fold, self.route.code.parameters["header"])
        return await self.base.send(self.verb, self.target, body, {TOKEN_HEADER: token} if wanted else {})


def confirms_dry_run(answer: Answer) -> bool:
    """Our own handlers say so. Another one may mean something else by ``apply``."""
    data = answer.json.get("data") if isinstance(answer.json, dict) else None
    return isinstance(data, dict) and data.get("applied") is False


def _is_unknown_route(answer: Answer) -> bool:
    return answer.status == 404 and answer.json is None
