"""Tells the model which skills exist. It reads one when the task calls for it."""

from agent_profile.app.feature import Feature
from agent_profile.core.catalogue import phrase
from agent_profile.host import paths
from agent_profile.host.profile import bundled


class Skills(Feature):
    def system_prompt(self) -> str:
        shipped, own = [], []
        for name, skill in self.session.resources.skills.items():
            if skill.fields.get("disable-model-invocation") is True:
                continue
            description = skill.text("description")
            if not description:
                description = skill.body.partition("\n")[0].strip("# ")[:200]
                self.session.warn(phrase("team.skill_undescribed", path=skill.path))
            if skill.path.is_relative_to(bundled("skills")):
                shipped.append(name)
            else:
                own.append(f"- {name} ({paths.relative(skill.path, self.session.project.root)}): {description}")
        if shipped:
            own.append(f"- {bundled('skills').as_posix()}/NAME/SKILL.md, where NAME is: {', '.join(shipped)}")
        return "\n".join(["Skills; read one when its subject comes up:", *own]) if own else ""
