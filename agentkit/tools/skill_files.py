"""Skills: instructions that take up the context only once the model asks for them."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from agentkit.core import Json, Tool, ToolError
from agentkit.host.textfiles import FileError, read_text

SAMPLES = Path(__file__).with_name("builtin") / "skills"
MAX_SKILLS, MAX_CHARS = 100, 8_000
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*\n(.*)", re.DOTALL)


class Skill(NamedTuple):
    name: str
    description: str
    instructions: str


def skills(folder: str | Path = SAMPLES) -> Tool:
    """A tool `load_skill`, for each NAME/SKILL.md in the folder. It lists only what each is for."""
    found = list(_read_skills(Path(folder).expanduser()))
    if len(by_name := {skill.name: skill for skill in found}) < len(found):
        raise FileError(f"Two skills in {folder} have the same name.")

    def load_skill(name: str) -> str:
        return by_name[name].instructions

    def checked(args: Json) -> Json:
        if args.keys() != {"name"} or args["name"] not in list(by_name):
            raise ToolError(f"the skills are {', '.join(by_name)}")
        return args

    listed = " ".join(f"{skill.name}: {skill.description}" for skill in found)
    description = f"Get the instructions for a kind of task. Do so before you begin one. {listed}"
    name = {"type": "string", "enum": list(by_name)}
    schema = {"type": "object", "properties": {"name": name}, "required": ["name"]}
    return Tool("load_skill", description, schema, load_skill, repeatable=True, convert=checked)


def _read_skills(folder: Path) -> Iterator[Skill]:
    import yaml

    paths = sorted([*folder.glob("SKILL.md"), *folder.glob("*/SKILL.md")])
    if not 0 < len(paths) <= MAX_SKILLS:
        raise FileError(f"{folder} must hold 1 to {MAX_SKILLS} folders, each with a SKILL.md.")
    for path in paths:
        text = read_text(path, 1_000_000).replace("\r\n", "\n")
        parts = _FRONT_MATTER.match(text)
        try:
            head = yaml.load(parts[1], yaml.BaseLoader) if parts else None
        except yaml.YAMLError as error:
            raise FileError(f"The head of {path} is not YAML: {error}") from None
        if not (parts and isinstance(head, dict) and isinstance(head.get("description"), str)):
            raise FileError(f"{path} must begin with ---, a line `description: ...`, and ---.")
        if not 0 < len(instructions := parts[2].strip()) <= MAX_CHARS:
            raise FileError(f"{path} must have 1 to {MAX_CHARS:,} characters of instructions.")
        name = head["name"] if isinstance(head.get("name"), str) else path.parent.name
        yield Skill(name, " ".join(head["description"].split()), instructions)
