"""Skills are instructions that take up room in the context only once the model asks for them."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

from agentkit.core import Json, Phrase, Tool, ToolError, join_phrases, message_of
from agentkit.host.language import gettext
from agentkit.host.textfiles import FileError, read_text
from agentkit.tools.builtin.files import file_reader

SAMPLES = Path(__file__).with_name("builtin") / "skills"
MAX_SKILLS = 100
MAX_BYTES = 1_000_000
MAX_FILES_LISTED = 50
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

    Its description lists only what each skill is for. A skill that cannot be read is named in a
    warning on the logger "agentkit", and the others still load.
    """
    by_name = _read_skills(Path(folder).expanduser())

    def load_skill(name: str, file: str = "") -> str:
        skill = by_name[name]
        if file:
            return str(file_reader(skill.folder)(file))
        if not skill.other_files:
            return skill.instructions
        files = ", ".join(skill.other_files[:MAX_FILES_LISTED])
        if len(skill.other_files) > MAX_FILES_LISTED:
            files += f" and {len(skill.other_files) - MAX_FILES_LISTED} more"
        return f"{skill.instructions}\n\n{OTHER_FILES}\n{files}"

    def check_arguments(args: Json) -> Json:
        if args.keys() - properties.keys() or args.get("name") not in list(by_name):
            raise ToolError(Phrase("the skills are {names}", names=", ".join(by_name)))
        return args

    summary = " ".join(f"{skill.name}: {skill.description}" for skill in by_name.values())
    description = f"Get the instructions for a kind of task. Do so before you begin one. {summary}"
    properties: Json = {"name": {"type": "string", "enum": list(by_name)}}
    if any(skill.other_files for skill in by_name.values()):
        properties["file"] = {"type": "string", "description": "Only if the instructions name one"}
    schema = {"type": "object", "properties": properties, "required": ["name"]}
    return Tool(
        "load_skill",
        description,
        schema,
        load_skill,
        repeatable=True,
        convert=check_arguments,
        never_cut=True,
    )


def _read_skills(folder: Path) -> dict[str, Skill]:
    problems: list[str] = []
    paths = _skill_files_in(folder, problems) if folder.is_dir() else []
    if not 0 < len(paths) <= MAX_SKILLS:
        raise FileError(
            Phrase(
                "{folder} must hold 1 to {limit} folders, each with a SKILL.md.",
                folder=folder,
                limit=MAX_SKILLS,
            )
        )
    by_name: dict[str, Skill] = {}
    for path in paths:
        try:
            skill = _read_skill(path)
        except FileError as error:
            problems.append(message_of(error))
            continue
        if other := by_name.get(skill.name):
            problems.append(
                Phrase(
                    "{path} has the same name as the skill in {folder}.",
                    path=path,
                    folder=other.folder,
                )
            )
        else:
            by_name[skill.name] = skill
    if not by_name:
        raise FileError(join_phrases(problems, "\n"))
    for problem in problems:
        logging.getLogger("agentkit").warning(
            gettext("A skill was not loaded: {problem}", problem=problem)
        )
    return by_name


def _skill_files_in(folder: Path, problems: list[str], depth: int = 3) -> list[Path]:
    """Find each SKILL.md. Collections often keep them a level or two down."""
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    found = [path for path in entries if path.name.lower() == "skill.md"]
    is_a_skill = bool(found)
    subfolders = [path for path in entries if path.is_dir()] if depth else []
    for subfolder in subfolders:
        inside = _skill_files_in(subfolder, [], depth - 1)
        if not (inside or is_a_skill):
            problems.append(Phrase("{folder} has no SKILL.md.", folder=subfolder))
        found += inside
    return found


def _read_skill(path: Path) -> Skill:
    import yaml

    parts = _FRONT_MATTER.match(read_text(path, MAX_BYTES))
    try:
        head = yaml.load(parts[1], yaml.BaseLoader) if parts else None
    except yaml.YAMLError as error:
        raise FileError(
            Phrase("The head of {path} is not YAML: {cause}", path=path, cause=error)
        ) from None
    if not (parts and isinstance(head, dict) and isinstance(head.get("description"), str)):
        raise FileError(
            Phrase("{path} must begin with ---, a line `description: ...`, and ---.", path=path)
        )
    if not (instructions := parts[2].strip()):
        raise FileError(Phrase("{path} has no instructions after its second ---.", path=path))
    name = head["name"] if isinstance(head.get("name"), str) else path.parent.name
    description = " ".join(head["description"].split())
    return Skill(name, description, instructions, path.parent, _other_files(path))


def _other_files(skill_file: Path) -> list[str]:
    """List the other files in a skill's folder, except the hidden ones."""
    files = (path for path in skill_file.parent.rglob("*") if path.is_file() and path != skill_file)
    paths = sorted(path.relative_to(skill_file.parent).as_posix() for path in files)
    return [path for path in paths if not re.search(r"(^|/)\.", path)]
