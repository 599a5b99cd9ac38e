import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from agentkit.handout import survey
from agentkit.handout.selecting import select
from agentkit.host.textfiles import FileError
from agentkit.lessons.course import NOTEBOOKS, course_files
from agentkit.sessions import Store
from agentkit.site.output import replacing

STUB = "def shout(text):\n    raise NotImplementedError\n\n\ncheck(shout)"
ANSWER = STUB.replace("raise NotImplementedError", "return text.upper()")
KEY = "sk-" + "proj-Ab3dEf6hIj9lMn2pQr5tUv8xYz"  # in two parts, so that no scanner reports it


def write(name, content="", encoding="utf-8"):
    path = Path("course", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content, encoding)
    return path


def lesson(name, *code, prose="# Shouting", output=None):
    cells = [new_markdown_cell(prose), *map(new_code_cell, code)]
    if output:
        cells[-1].outputs = [new_output("stream", text=output)]
    return write(name, nbformat.writes(new_notebook(cells=cells)))


def published(**options):
    return {str(file) for file in select(Path("course"), **options).files}


def test_our_course_comes_through_whole_but_for_its_solutions():
    everything = {path.relative_to(NOTEBOOKS).as_posix() for path in course_files()}
    course = select()
    assert set(map(str, course.files)) == {name for name in everything if "solutions/" not in name}
    assert set(course.left_out) - {survey.HIDDEN} == {survey.SOLUTIONS}


def test_a_teachers_real_folder():
    prose = "# Shouting\n[Answer](solutions/lesson.py) [Marks](marks.csv) ![](图%201.png)"
    code = 'import helper\nStore("lesson.db")\nlocal_search("documents")\nrun.save("run.json")'
    lesson("lesson.ipynb", code, 'count = {"people": 3}; open("../outside.txt")', STUB, prose=prose)
    wanted = ["checks.py", "recordings.json", "图 1.png", "documents/a.txt", "README.md"]
    for name in [*wanted, "data/table.csv", "data/other.csv", "people/list.csv", "run.json"]:
        write(name)
    write("helper.py", 'TABLE = "data/table.csv"')
    lesson("zh/lesson.ipynb", STUB, prose="# 喊")
    lesson("week2/next.ipynb", STUB.replace("shout", "whisper"))
    lesson("week2/next-solved.ipynb", ANSWER.replace("shout", "whisper"))
    lesson("week2/in/ann/next.ipynb", ANSWER.replace("shout", "whisper"))
    wanted += ["lesson.ipynb", "helper.py", "data/table.csv", "zh/lesson.ipynb", "week2/next.ipynb"]

    write(".env", f"OPENAI_API_KEY={KEY}")
    write("keys.txt", KEY)
    for name in ("solutions/lesson.py", "grades.md", "documents/名单.csv", "private_checks.py"):
        write(name)
    for name in (".git/config", "venv/pyvenv.cfg", "__pycache__/a.pyc", "../outside.txt"):
        write(name)
    write("marks.csv", "Week 1\nfeedback;total;file\nann-feedback.html;1;ann.ipynb\n", "utf-16")
    write("marks-feedback/ann-feedback.html")
    lesson("lesson-solved.ipynb", ANSWER, prose=prose)
    lesson("ann.ipynb", STUB.replace("    raise", "    half = text\n    raise"), prose=prose)
    lesson(".ipynb_checkpoints/lesson-checkpoint.ipynb", ANSWER)
    lesson("Untitled.ipynb", "1 + 1")
    for name, code in {"bob": ANSWER, "li": ANSWER, "idle": STUB}.items():
        lesson(f"{name}/lesson.ipynb", code)
        write(f"{name}/checks.py")
    with zipfile.ZipFile("course/documents/week1.zip", "w") as archive:
        archive.write("course/bob/lesson.ipynb")
    store = Store(Path("course/lesson.db"))
    store.create()
    assert "lesson.db" not in published()
    store.close()
    Path("course/lesson.db.lock").unlink(missing_ok=True)
    Path("course/documents/link.txt").symlink_to(Path("outside.txt").resolve())
    with replacing(Path("course/documents/site")) as draft:
        (draft / "index.html").touch()

    course = select(Path("course"))
    assert set(map(str, course.files)) == set(wanted)
    assert {reason: set(names) for reason, names in course.left_out.items()} == {
        survey.SOLUTIONS: {"solutions/"},
        survey.ANSWERED: {"lesson-solved.ipynb", "week2/next-solved.ipynb"},
        survey.COPIES: {"ann.ipynb"},
        survey.WORK: {"bob/", "li/", "week2/in/", "marks.csv", "lesson.db", "documents/week1.zip"},
        survey.PRIVATE: {"Untitled.ipynb", "documents/名单.csv"},
        survey.HIDDEN: {".env", ".git/"},
        survey.GENERATED: {"venv/", "documents/site/"},
        survey.LINKS: {"documents/link.txt"},
        survey.UNUSED: {
            *("grades.md", "keys.txt", "private_checks.py", "run.json", "data/other.csv"),
            *("people/", "idle/", "marks-feedback/"),
        },
    }
    assert published(with_solutions=True) == {*wanted, "solutions/lesson.py"}


@pytest.mark.parametrize(
    "code",
    [
        [ANSWER],
        [STUB.replace("raise", "return text\n    # raise")],
        [STUB.replace("raise", "return text\n    raise")],
        [STUB, "def shout(text):\n    return text"],
    ],
)
def test_an_answered_notebook_is_never_a_lesson(code):
    lesson("lesson.ipynb", *code)
    with pytest.raises(FileError, match=r"lesson\.ipynb are already answered"):
        published(with_solutions=True)


def test_a_stub_may_be_apart_from_its_check_and_a_file_may_be_named_in_many_ways():
    code = ["%run tools/setup.py", 'glob("tables/*.csv")', 'open("notes.txt"', "from kit import a"]
    code.append(" + ".join(["1"] * 1500))
    lesson("lesson.ipynb", *STUB.split("\n\n\n"), *code, prose='<img src="plot.svg">')
    named = {"tools/setup.py", "tables/a.csv", "notes.txt", "kit/__init__.py", "kit/a.py"}
    for name in [*named, "plot.svg", "tables/a.txt"]:
        write(name)
    assert published() == {"lesson.ipynb", "plot.svg", *named}


def test_a_folder_is_published_only_if_a_lesson_reads_it_whole_or_links_to_it():
    code = [
        'LABELS = ["homework", "exam"]\nDATA = HERE / "data"\nnotes = Path("notes")',
        'open(DATA / "植物 表.csv"); open(os.path.join("data", "b.csv")); open(DATA / name)',
        'local_search(folder=notes); (DATA / "deep").glob("*.txt")',
    ]
    lesson(
        "05_feedback_loops.ipynb", *code, prose="[Pictures](pictures) [Plan](plan.md) [Up](#top)"
    )
    wanted = {"data/植物 表.csv", "data/b.csv", "data/deep/a.txt", "notes/a.md", "pictures/a.png"}
    others = ["homework/Bob.py", "exam/final.txt", "data/term1.csv", "data/deep/a.csv"]
    for name in [*wanted, *others, "plan.md", "teacher_notes.md", "notes/answer_key.md"]:
        write(name)
    assert published() == {"05_feedback_loops.ipynb", "plan.md", *wanted}


@pytest.mark.parametrize("name", ["Lesson #3.ipynb", "100% right.ipynb"])
def test_a_name_that_jupyterlite_cannot_open_is_refused(name):
    lesson(name, STUB)
    with pytest.raises(FileError, match=f"Rename {name}"):
        published()


def test_the_template_that_a_student_has_answered_is_left_out():
    shutil.copytree(NOTEBOOKS / "my_lesson", "course/my_lesson")
    lesson("lesson.ipynb", STUB)
    assert "my_lesson/documents/garden.md" in published()
    lesson("my_lesson/lesson.ipynb", ANSWER)
    assert published() == {"lesson.ipynb"}


@pytest.mark.parametrize("key", [KEY, "from-the-variable-1", "from-the-env-file-2"])
@pytest.mark.parametrize("place", ["cell", "output", "UTF-16", "Word"])
def test_a_key_stops_the_build_and_is_not_shown(monkeypatch, key, place):
    monkeypatch.setenv("SCHOOL_TOKEN", "from-the-variable-1")
    write(".env.local", "OTHER_API_KEY=from-the-env-file-2")
    code = f'key = "{key}"' if place == "cell" else 'local_search("documents")'
    name = lesson("lesson.ipynb", code, output=f"Key:\t{key}" if place == "output" else None).name
    if place == "UTF-16":
        name = write("documents/setup.txt", f"密钥：{key}", "utf-16").name
    if place == "Word":
        name = write("documents/setup.docx").name
        with zipfile.ZipFile(f"course/documents/{name}", "w", zipfile.ZIP_DEFLATED) as document:
            document.writestr("word/document.xml", f"<w:t>{key}</w:t>")
    with pytest.raises(FileError, match=f"a key in .*{name}") as caught:
        published()
    assert key not in str(caught.value)


def test_a_placeholder_is_not_a_key():
    write(".env.example", "OPENAI_API_KEY=put-your-own-key-here")
    prose = f"sk-{'x' * 40}, sk-put-your-own-key-here-and-run-it, put-your-own-key-here"
    lesson("lesson.ipynb", "hf_hub_download_with_a_long_name_v2()", prose=prose)
    assert published() == {"lesson.ipynb"}


def test_a_folder_that_cannot_be_published_is_explained():
    with pytest.raises(FileError, match="There is no folder"):
        published()
    write("README.md")
    with pytest.raises(FileError, match="has no lesson to publish"):
        published()
    lesson("lesson.ipynb", STUB)
    write("returned/ann.ipynb", "{")
    assert published() == {"README.md", "lesson.ipynb"}
    write("second.ipynb", "{")
    with pytest.raises(FileError, match=r"second\.ipynb is damaged"):
        published()
