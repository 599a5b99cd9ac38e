"""Decide whose each handed-in file is. Where there is doubt, two people are kept apart."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from agentkit.core.phrase import Phrase
from agentkit.marking.hand_ins.file_names import (
    COPY_NUMBER,
    course_files,
    names_a_class,
    person_in,
    shared_words,
    stem_of,
)
from agentkit.marking.hand_ins.platforms import Account, accounts_in, is_platforms_index
from agentkit.marking.hand_ins.unpacking import File

SAME_NAME = Phrase(
    "Another hand-in also has the name {name}. They are kept apart, since they may be from two "
    "people. Correct the student's name if they are not."
)
NO_NAME = Phrase("The file's name does not say whose it is. Correct the student's name.")
ONE_FOLDER = Phrase(
    "{folder} has two hand-ins. They are kept apart, since they may be from two people. Correct "
    "the student's name if they are not."
)
FROM_FOLDER = Phrase("The student's name is taken from {folder}. Correct it if that is wrong.")


@dataclass(frozen=True)
class Student:
    name: str
    doubt: Phrase | None = None
    is_anonymous: bool = False  # Its name is only a path, which anybody's work could have.


@dataclass
class _Entry:
    """A file, or a folder or a zip with all that is in it."""

    parts: tuple[str, ...]
    files: list[File]
    lesson_of: Mapping[str, Hashable]
    doubt: Phrase | None = None

    @cached_property
    def children(self) -> list["_Entry"]:
        depth = len(self.parts)
        files = defaultdict(list)
        for file in self.files:
            if len(file.parts) > depth:
                files[file.parts[: depth + 1]].append(file)
        return [_Entry(parts, inside, self.lesson_of) for parts, inside in files.items()]

    @cached_property
    def stem(self) -> str:
        name = self.parts[-1]
        is_folder = self.children or self.files[0].is_folder
        return name if is_folder and not name.lower().endswith(".zip") else stem_of(name)

    @cached_property
    def lessons(self) -> set[Hashable]:
        return {self.lesson_of[file.path] for file in self.files if file.is_notebook}

    @cached_property
    def person(self) -> str:
        return "" if self.is_course_file else person_in(self.stem)

    @property
    def may_be_a_person(self) -> bool:
        return bool(self.person) and not names_a_class(self.stem)

    @property
    def is_course_file(self) -> bool:
        return self.parts[-1] in course_files()


def identify(
    files: Sequence[File], lesson_of: Mapping[str, Hashable], source: Path
) -> dict[str, Student]:
    """Return the student for each path. A file that is the platform's or the course's has none.

    `lesson_of` has the same value for the paths of two notebooks if they are the same lesson.
    """
    paths = [file.path for file in files]
    source = source.resolve()
    folder = source if source.is_dir() or source.suffix.lower() == ".zip" else source.parent
    accounts = accounts_in(paths, folder.as_posix())
    others = [
        file
        for file in files
        if file.path not in accounts and not is_platforms_index(file.path, paths)
    ]
    top = _Entry((), others, lesson_of)
    if not accounts and _is_one_course_folder(top):
        return dict.fromkeys(paths, _named_after(folder, top))

    students = _from_accounts(accounts)
    taken = {student.name.casefold() for student in students.values()}
    return students | _from_entries(list(_hand_ins(top)), taken)


def _from_accounts(accounts: dict[str, Account]) -> dict[str, Student]:
    people_called = Counter(account.student.casefold() for account in set(accounts.values()))
    return {
        path: Student(f"{name} ({number})", Phrase(SAME_NAME, name=name))
        if number and people_called[name.casefold()] > 1
        else Student(name)
        for path, (name, number) in accounts.items()
    }


def _named_after(folder: Path, top: _Entry) -> Student:
    """Name the only student after the folder or zip that is being marked."""
    if name := person_in(folder.name if folder.is_dir() else folder.stem):
        return Student(name, Phrase(FROM_FOLDER, folder=folder.name))
    work = next(entry for entry in top.children if not entry.is_course_file)
    return Student(work.parts[-1], NO_NAME, is_anonymous=True)


def _hand_ins(folder: _Entry) -> Iterator[_Entry]:
    """Yield one entry for each student in a folder of several students."""
    subfolders = [entry for entry in folder.children if entry.children]
    course_files = [entry for entry in folder.children if entry.is_course_file]
    for entry in folder.children:
        # One folder alone may be a student's who has its name by chance.
        if entry.is_course_file and not entry.lessons and (course_files[1:] or not entry.children):
            continue
        if not (entry.children and _holds_several_students(entry, is_alone=len(subfolders) == 1)):
            yield entry
            continue
        inside = list(_hand_ins(entry))
        if len(inside) == 2 and len(folder.children) > 1 and entry.may_be_a_person:
            inside = [replace(each, doubt=Phrase(ONE_FOLDER, folder=entry.stem)) for each in inside]
        yield from inside


def _holds_several_students(folder: _Entry, is_alone: bool) -> bool:
    if not folder.person:
        return not _is_one_course_folder(folder)
    if not folder.may_be_a_person and any(entry.person for entry in folder.children):
        return True
    contents = folder.children
    while len(contents) == 1 and contents[0].children:  # A wrapper may hold another wrapper.
        contents = contents[0].children
    named = _with_different_names([folder, *contents])[1:]
    if _share_a_lesson(named):
        return True
    has_the_course = sum(entry.is_course_file for entry in contents) > 1
    if folder.may_be_a_person and (has_the_course or not is_alone):
        return False
    # The only folder is usually a wrapper around the class, even if only one file is a notebook.
    notebooks = [entry for entry in contents if entry.lessons and not entry.children]
    has_named_work = any(entry.lessons for entry in named) or not folder.lessons
    copies_needed = 3 if folder.may_be_a_person else 2
    return (len(named) > 1 and has_named_work) or _share_a_lesson(notebooks, copies_needed)


def _with_different_names(entries: list[_Entry]) -> list[_Entry]:
    """Return the entries whose names do not just add words to an earlier one, as "mia old" does."""
    different: dict[str, _Entry] = {}
    for entry in [entries[0], *sorted(entries[1:], key=lambda entry: len(entry.person))]:
        words = entry.person.casefold().split()
        beginnings = {" ".join(words[:length]) for length in range(1, len(words) + 1)}
        if words and beginnings.isdisjoint(different):
            different[" ".join(words)] = entry
    return list(different.values())


def _is_one_course_folder(folder: _Entry) -> bool:
    """Say whether a folder has nothing but one student's lessons and the course's own files."""
    work = [entry for entry in folder.children if not entry.is_course_file]
    if not work or any(entry.person or not entry.lessons for entry in work):
        return False
    if len(work) == 1:
        return not work[0].children or _is_one_course_folder(work[0])
    return len(work) < len(folder.children) and not _share_a_lesson(work)


def _share_a_lesson(entries: Sequence[_Entry], at_least: int = 2) -> bool:
    counts = Counter(lesson for entry in entries for lesson in entry.lessons)
    return max(counts.values(), default=0) >= at_least


def _from_entries(entries: list[_Entry], taken: set[str]) -> dict[str, Student]:
    shared = shared_words([entry.stem for entry in entries])
    namesakes = defaultdict(list)
    for entry in entries:
        namesakes[person_in(entry.stem, shared).casefold()].append(entry)

    students: dict[str, Student] = {}
    for key, group in namesakes.items():
        name = person_in(group[0].stem, shared)
        is_in_doubt = key in taken or _may_be_several_people(group)
        for entry in group:
            path = "/".join(entry.parts)
            if entry.doubt or not name:
                student = Student(path, entry.doubt or NO_NAME, is_anonymous=True)
            elif is_in_doubt:
                student = Student(path, Phrase(SAME_NAME, name=name), is_anonymous=True)
            else:
                student = Student(name)
            students |= {file.path: student for file in entry.files}
    return students


def _may_be_several_people(namesakes: list[_Entry]) -> bool:
    places = {(entry.parts[:-1], *COPY_NUMBER.findall(entry.stem)) for entry in namesakes}
    return len(places) > 1 or _share_a_lesson(namesakes)
