"""A class serves the notebooks on plain HTTP, and the teacher's model answers them."""

from threading import Event

from playwright.sync_api import expect

from agentkit.classroom.course_site import CourseSite
from agentkit.site.serving import static_files
from tests.classroom.conftest import restart, seats  # noqa: F401
from tests.daemons import eventually
from tests.helpers import finish
from tests.jupyterlite.hosting import INSECURE_HOST
from tests.jupyterlite.notebook import Notebook
from tests.jupyterlite.test_live import IMPORTS, LESSON, provider  # noqa: F401


def test_a_student_joins_and_uses_the_teachers_model(
    restart,  # noqa: F811
    provider,  # noqa: F811
    site_folder,
    student,
    endpoint,
):
    printed = restart(course_site=CourseSite(static_files(site_folder), lambda: True), cap=3)
    words = printed.split()
    home = words[-1].partition("?")[0].replace("127.0.0.1", INSECURE_HOST)
    refusals = []
    student.on("console", lambda line: "Content Security" in line.text and refusals.append(line))
    join_page = student.new_page()
    join_page.goto(home)
    with student.expect_page() as front_page:
        join_page.get_by_role("link", name="Notebooks").click()
    expect(front_page.value.get_by_role("button", name="Step").first).to_be_visible()
    notebook = Notebook(front_page.value, f"{home}course/", LESSON)
    outputs = [output for cell in notebook.run_all().cells for output in cell.get("outputs", [])]
    assert "recorded from" in str(outputs)
    assert "error" not in [output.output_type for output in outputs]

    notebook.run(IMPORTS)
    expect(notebook.run('ask("Hi", "recorded")')).to_contain_text("that is your teacher's model")
    stepper = notebook.run('Stepper(Run("react", "Mine", model="local").finish())')
    expect(stepper).to_contain_text(f"Open {home} in another tab to join")
    join_page.get_by_label("Class code").fill(words[words.index("code") + 1])
    join_page.get_by_label("Name or nickname").fill("Mia")
    join_page.get_by_role("button", name="Join").click()
    expect(join_page.get_by_role("link", name="Notebooks")).to_be_visible()
    endpoint.replies = [finish("From the teacher")]
    stepper.get_by_role("button", name="Try again").click()
    expect(stepper).to_contain_text("live: mock-1")

    # The student stops a slow call and runs the cell again. That is still one call.
    may_reply = Event()
    endpoint.replies = [lambda body: may_reply.wait(120) and "At last", "Once more"]
    cell = notebook.start('ask("Slow", "remote", temperature=0.5)')
    notebook.bar.get_by_role("button", name="Stop this cell").click()
    expect(notebook.wait_for(cell)).to_contain_text("Interrupt")
    eventually(lambda: len(endpoint.bodies) == 2)
    may_reply.set()
    expect(notebook.run('ask("Slow", "remote", temperature=0.5)')).to_contain_text("At last")
    assert endpoint.bodies[-1]["messages"] == [{"role": "user", "content": "Slow"}]
    assert endpoint.bodies[-1]["temperature"] == 0.5
    expect(notebook.run('ask("Default", None)')).to_contain_text("Once more")
    expect(notebook.run('ask("More", "local")')).to_contain_text("Your teacher can renew the calls")
    assert "at the cap 1" in seats(printed)[0].screen()

    provider.replies = ["From my own provider"]
    box = notebook.run(f'give_key("{provider.url}", "mock-1")')
    box.get_by_label("Your key").fill("sk-the-students-own")
    box.get_by_label("Your key").press("Enter")
    expect(box).to_contain_text("The key is set")
    expect(notebook.run('ask("Hi", "remote")')).to_contain_text("From my own provider")
    assert refusals == []
