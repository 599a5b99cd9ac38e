"""Skills: instructions that take up the context only once the model asks for them."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

from agentkit.core import Json, Tool, ToolError
from agentkit.host.textfiles import FileError, read_text
from agentkit.tools.builtin.files import file_reader

SAMPLES = Path(__file__).with_name("builtin") / "skills"
MAX_SKILLS, MAX_BYTES, MAX_FILES_LISTED = 100, 1_000_000, 50
OTHER_FILES = (
    "This skill has these other files. To read one, call load_skill with its path as `file`. "
    "Its scripts can be read, but not run."
)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)(.*)", re.DOTALL)


class Skill(NamedTuple):
    name: str
    description: str
    instructions: str
    folder: Path
    other_files: list[str]  # such as references/forms.md


def skills(folder: str | Path = SAMPLES) -> Tool:
    """Make the tool `load_skill`, for each NAME/SKILL.md in the folder.

    Its description lists only what each skill is for. A skill that cannot be read is named, on
    the logger "agentkit", and the others still load.
    """
    by_name = _read_skills(Path(folder).expanduser())

    def load_skill(name: str, file: str = "") -> str:
        skill = by_name[name]
        if file:
            return str(file_reader(skill.folder)(file))
        if not skill.other_files:
            return skill.instructions
        listed = ", ".join(skill.other_files[:MAX_FILES_LISTED])
        if (more := len(skill.other_files) - MAX_FILES_LISTED) > 0:
            listed += f" and {more} more"
        return f"{skill.instructions}\n\n{OTHER_FILES}\n{listed}"

    def check_arguments(args: Json) -> Json:
        if args.keys() - properties.keys() or args.get("name") not in list(by_name):
            raise ToolError(f"the skills are {', '.join(by_name)}")
        return args

    listed = " ".join(f"{skill.name}: {skill.description}" for skill in by_name.values())
    description = f"Get the instructions for a kind of task. Do so before you begin one. {listed}"
    properties: Json = {"name": {"type": "string", "enum": list(by_name)}}
    if any(skill.other_files for skill in by_name.values()):
        properties["file"] = {"type": "string", "description": "Only if the instructions name one"}
    schema = {"type": "object", "properties": properties, "required": ["name"]}
    options: Json = {"repeatable": True, "convert": check_arguments, "never_cut": True}
    return Tool("load_skill", description, schema, load_skill, **options)


def _read_skills(folder: Path) -> dict[str, Skill]:
    problems: list[str] = []
    paths = _skill_files_in(folder, problems) if folder.is_dir() else []
    if not 0 < len(paths) <= MAX_SKILLS:
        raise FileError(f"{folder} must hold 1 to {MAX_SKILLS} folders, each with a SKILL.md.")
    by_name: dict[str, Skill] = {}
    for path in paths:
        try:
            skill = _read_skill(path)
        except FileError as error:
            problems.append(str(error))
            continue
        if (first := by_name.setdefault(skill.name, skill)) is not skill:
            problems.append(f"{path} has the same name as the skill in {first.folder}.")
    if not by_name:
        raise FileError("\n".join(problems))
    for problem in problems:
        logging.getLogger("agentkit").warning("A skill was not loaded: %s", problem)
    return by_name


def _skill_files_in(folder: Path, problems: list[str], depth: int = 3) -> list[Path]:
    """Find each SKILL.md. Collections often keep them a level or two down."""
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    found = [path for path in entries if path.name.lower() == "skill.md"]
    is_a_skill = bool(found)
    for subfolder in filter(Path.is_dir, entries if depth else []):
        inside = _skill_files_in(subfolder, [], depth - 1)
        if not (inside or is_a_skill):
            problems.append(f"{subfolder} has no SKILL.md.")
        found += inside
    return found


def _read_skill(path: Path) -> Skill:
    import yaml

    parts = _FRONT_MATTER.match(read_text(path, MAX_BYTES))
    try:
        head = yaml.load(parts[1], yaml.BaseLoader) if parts else None
    except yaml.YAMLError as error:
        raise FileError(f"The head of {path} is not YAML: {error}") from None
    if not (parts and isinstance(head, dict) and isinstance(head.get("description"), str)):
        raise FileError(f"{path} must begin with ---, a line `description: ...`, and ---.")
    if not (instructions := parts[2].strip()):
        raise FileError(f"{path} has no instructions after its second ---.")
    name = head["name"] if isinstance(head.get("name"), str) else path.parent.name
    description = " ".join(head["description"].split())
    return Skill(name, description, instructions, path.parent, _other_files(path))


def _other_files(skill_file: Path) -> list[str]:
    files = (path for path in skill_file.parent.rglob("*") if path.is_file() and path != skill_file)
    paths = sorted(path.relative_to(skill_file.parent).as_posix() for path in files)
    return [path for path in paths if not re.search(r"(^|/)\.", path)]
