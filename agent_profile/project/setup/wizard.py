"""The questions of ``/init``. They change the choices in memory and write nothing."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import TypeVar

from agent_profile.core.catalogue import Text, phrase
from agent_profile.core.dialogs import Dialogs, Option
from agent_profile.core.errors import UserError
from agent_profile.host import paths
from agent_profile.host.secrets import hide_inside
from agent_profile.onec.metadata.workspace import Workspace
from agent_profile.onec.platform.infobases import listed_bases
from agent_profile.project.env_keys import KEYS
from agent_profile.project.setup import preview
from agent_profile.project.setup.choices import EXTRAS, FEATURES, Choices, Feature, Setting
from agent_profile.project.setup.detection import below, detect
from agent_profile.project.setup.plan import make_plan

Word = TypeVar("Word", bound=str)

_NAMES = ("project_name", "configuration_name", "configuration_version")


class Cancelled(Exception):
    """The user dismissed a question."""


async def pick(dialogs: Dialogs, question: str, words: Sequence[Word]) -> Word:
    """One of the wizard's own words, such as a source or a mode. The first is the recommended one."""
    options = [Option(word, word, phrase(f"setup.about_{word.replace('-', '_')}")) for word in words]
    answer = await dialogs.choose(phrase(f"setup.ask_{question}"), options, current=words[0])
    if answer not in words:
        raise Cancelled
    return words[words.index(answer)]


def _unquoted(answer: str) -> str:
    """Explorer's «Копировать как путь» adds quotes."""
    answer = answer.strip()
    return answer[1:-1] if answer.count('"') == 2 and answer[0] == answer[-1] == '"' else answer


class Wizard:
    def __init__(self, dialogs: Dialogs, workspace: Workspace, choices: Choices) -> None:
        self._dialogs = dialogs
        self._workspace = workspace
        self._choices = choices

    async def run(self, source: str) -> None:
        """Returns once the user has agreed to the preview. Raises ``Cancelled`` otherwise."""
        mode = self._choices.mode
        if mode in ("quick", "advanced"):
            await self._ask_everything(name for name, key in KEYS.items() if key.quick or mode == "advanced")
        elif source == "from-ib" and not self._choices.value("INFOBASE_PATH"):
            await self._ask_infobase()
        while await self._review(source) == "correct":
            await self._correct()

    async def _ask_infobase(self) -> None:
        """The bases of the 1C launcher are offered first."""
        listed = [(one.name, one.base) for one in await asyncio.to_thread(listed_bases) if one.base]
        options = [Option(str(number), name, base.location) for number, (name, base) in enumerate(listed)]
        options.append(Option("other", phrase("setup.other_base")))
        answer = await self._dialogs.choose(phrase("setup.ask_base"), options) if listed else "other"
        if answer is None:
            raise Cancelled
        if answer == "other":
            await self._ask_key("INFOBASE_KIND")
            await self._ask_key("INFOBASE_PATH")
        else:
            self._choices.type_in("INFOBASE_KIND", listed[int(answer)][1].kind)
            self._choices.type_in("INFOBASE_PATH", listed[int(answer)][1].location)
        for name in ("INFOBASE_ROLE", "IB_USER"):
            await self._ask_key(name)
        if self._choices.value("IB_USER"):
            await self._ask_key("IB_PASSWORD")

    async def _ask_everything(self, names: Iterable[str]) -> None:
        for name in _NAMES:
            await self._ask_name(name)
        await self._ask_layout()
        for feature in ("sources", "build", "docs"):
            await self._ask_feature(feature)
        await self._ask_about_siblings()
        for feature in ("knowledge", *EXTRAS):
            await self._ask_feature(feature)
        for name in names:
            await self._ask_key(name)

    async def _review(self, source: str) -> str:
        plan = await asyncio.to_thread(make_plan, self._choices, self._workspace, outline=True)
        lines = preview.describe_plan(self._choices, plan, source)
        options = [Option(word, phrase(f"setup.answer_{word}")) for word in ("apply", "correct", "cancel")]
        answer = await self._dialogs.choose(
            phrase("setup.ask_review"), options, current="apply", detail="\n".join(lines)
        )
        if answer not in ("apply", "correct"):
            raise Cancelled
        return answer

    async def _correct(self) -> None:
        """Dismissing a question here leads back to the preview, with the earlier answers kept."""
        choices = self._choices
        options = [Option(name, phrase(f"setup.ask_{name}"), getattr(choices, name)) for name in _NAMES]
        if choices.mode != "knowledge":
            for one in FEATURES:
                state = phrase("gate.yes" if one in choices.features else "gate.no")
                options.append(Option(one, phrase(f"setup.feature_{one}"), state))
            options += [
                Option(name, f"{name}={preview.shown_value(choices, name)}", key.help) for name, key in KEYS.items()
            ]
        answer = await self._dialogs.choose(phrase("setup.ask_correct"), options)
        try:
            if answer in _NAMES:
                await self._ask_name(answer)
            elif answer and answer in KEYS:
                await self._ask_key(answer)
            elif answer in FEATURES:
                await self._ask_feature(answer)
        except Cancelled:
            return

    async def _ask_name(self, name: str) -> None:
        current = getattr(self._choices, name)
        setattr(self._choices, name, (await self._text(phrase(f"setup.ask_{name}"), current)).strip() or current)

    async def _ask_layout(self) -> None:
        choices = self._choices
        title: Text = phrase("setup.ask_layout_root")
        while True:
            typed = (await self._text(title, choices.layout_root)).strip() or choices.layout_root
            if (folder := paths.resolve(choices.root, typed)).is_relative_to(choices.root):
                break
            title = phrase("setup.outside", path=typed)
        old, choices.layout_root = choices.layout_root, paths.relative(folder, choices.root)
        for name, inner in (("EXPORT_PATH", "cf"), ("EXTENSIONS_PATH", "cfe")):
            guess = Setting(below(old, inner), "detected")
            if choices.settings[name] == guess and not (choices.root / guess.value).exists():
                choices.settings[name] = Setting(below(choices.layout_root, inner), "detected")

    async def _ask_feature(self, feature: Feature) -> None:
        if await self._yes(phrase(f"setup.feature_{feature}"), feature in self._choices.features):
            self._choices.features.add(feature)
        else:
            self._choices.features.discard(feature)

    async def _ask_about_siblings(self) -> None:
        settings = self._choices.settings
        borrowed = [name for name, setting in settings.items() if setting.origin == "sibling"]
        detail = "\n".join(f"{name}={settings[name].value}" for name in borrowed)
        if borrowed and not await self._yes(phrase("setup.ask_siblings"), True, detail):
            own = detect(self._workspace, siblings=False).settings
            settings.update({name: own[name] for name in borrowed})

    async def _ask_key(self, name: str) -> None:
        key, current = KEYS[name], self._choices.value(name)
        can_clear = bool(current) and not key.choices
        title: Text = phrase("setup.ask_key_or_clear" if can_clear else "setup.ask_key", name=name, help=key.help)
        while True:
            if key.choices:
                options = [Option(choice, choice) for choice in key.choices]
                options += [] if key.default else [Option("", phrase("setup.leave_empty"))]
                answer = await self._dialogs.choose(title, options, current=current)
            elif key.secret or hide_inside(name, current) != current:
                answer = await self._dialogs.ask(title, secret=True)
                answer = current if answer == "" else answer
            else:
                answer = _unquoted(await self._text(title, current))
            if answer is None:
                raise Cancelled
            try:
                return self._choices.type_in(name, "" if can_clear and answer == "-" else answer)
            except UserError as error:
                title = error.message

    async def _text(self, title: Text, default: str) -> str:
        answer = await self._dialogs.ask(title, default=default)
        if answer is None:
            raise Cancelled
        return answer

    async def _yes(self, title: Text, default: bool, detail: str = "") -> bool:
        options = [Option("yes", phrase("gate.yes")), Option("no", phrase("gate.no"))]
        answer = await self._dialogs.choose(title, options, current="yes" if default else "no", detail=detail)
        if answer is None:
            raise Cancelled
        return answer == "yes"
