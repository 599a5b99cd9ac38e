"""The state of one browser tab: what is chosen and typed in it, and which runs it shows."""

import time
from collections.abc import Callable

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.members import Member, Student
from agentkit.flows import Flow
from agentkit.logs import LoggedRun
from agentkit.page.state.autosave import autosave
from agentkit.page.state.demo import Demo
from agentkit.page.state.drafts import Drafts
from agentkit.page.state.memory import VisitorMemory
from agentkit.page.state.menu import Menu, MenuEntry
from agentkit.page.state.notifier import Notifier
from agentkit.page.state.opened import Browsing, OpenedFile
from agentkit.page.state.preferences import Preferences
from agentkit.page.state.task_box import TaskBox
from agentkit.player import Player, availability
from agentkit.player.run_list import ListedRun
from agentkit.player.workspace import Selection, Workspace
from agentkit.run import Run

# These drawers stay open during steps. The rest are forms.
VIEWS = ("code", "graph", "inside", "runs", "label")
LATEST_EVENT = (0, 0)  # the value of `inspected` when no card has been opened


class Visit:
    """One tab. Its buttons act only on `player`, so a student can never change the teacher's run.

    The page draws `shown`, which is the teacher's player while a student follows the lesson.
    """

    def __init__(
        self,
        menu: Menu,
        classroom: Classroom | None = None,
        student: Student | None = None,
        memory: VisitorMemory | None = None,
        demo: Demo | None = None,
    ) -> None:
        self.menu = menu
        self.classroom = classroom
        self.student = student
        self.demo = demo
        self.member: Member | None = student or (classroom.teacher if classroom else None)
        self.drafts = demo.new_drafts() if demo else Drafts()
        guest = demo.new_guest() if demo else student
        self.preferences = Preferences(menu, self.drafts, guest, memory or VisitorMemory())
        self.notifier = Notifier()
        self.notify_others: Callable[[], None] = lambda: None  # the tabs that see the same runs

        if self.member:
            self.workspace = self.member.workspace
        else:
            self.workspace = demo.new_workspace() if demo else Workspace(on_add=autosave)
            self.workspace.on_change = self.notify
        self.lock = self.workspace.lock

        self.is_watching = False  # its player shows another program, as in `agentkit watch`
        self._browsing: Browsing | None = None
        self.is_following = student is not None and not student.is_alone
        self.language = ""  # until the browser has said which it prefers
        self.problem = ""  # what went wrong with the latest press
        self._passing_problem: tuple[str, Callable[[], object]] | None = None  # see `warn`
        self.to_confirm = ""  # the action that needs a second press, after its first
        self.presses_done: dict[str, int] = {}  # the latest press, for each load of the page
        self.last_press = time.monotonic()
        self.shows_names = False  # of the students, in one of the teacher's tabs
        self.looking_at = 0  # the number of the student whose details the teacher has opened
        self.closed_poll = 0  # the number of the poll whose tally a student has put away

        self._drawer = "class" if self.is_teacher and not self.player else ""
        self._side_view_then = "code"  # the side view when that drawer was chosen
        self._drawer_opened_at: object = None
        self._known_selection = self.workspace.selection
        self._inspected = LATEST_EVENT
        self._inspected_run: ListedRun | None = None
        self._synced_run: ListedRun | None = None  # the run that Pattern and Task were set from
        self.entry = menu.first
        self.task_box = TaskBox(self.drafts, self.workspace, menu)
        self.task_box.replace(self._first_task(menu.first))

    @property
    def is_teacher(self) -> bool:
        return self.classroom is not None and self.student is None

    @property
    def is_owner(self) -> bool:
        """True for whoever started the page. Students and a demo's visitors are only guests."""
        return self.preferences.guest is None

    @property
    def player(self) -> Player | None:
        return self.workspace.shown

    @property
    def shown(self) -> Player | None:
        if self.classroom and self.is_following:
            return self.classroom.lesson
        return self.player

    def notify(self) -> None:
        """Have this tab drawn again, and every other tab that sees its runs."""
        self.notifier.notify()
        self.notify_others()

    def warn(self, problem: str, is_true: Callable[[], object]) -> None:
        """Show a problem that others can solve. It goes as soon as it is no longer true."""
        self.problem = problem
        self._passing_problem = (problem, is_true)

    def _drop_solved_problem(self) -> None:
        if self._passing_problem:
            problem, is_true = self._passing_problem
            if self.problem is problem and not is_true():
                self.problem = ""

    # The drawers

    @property
    def side_view(self) -> str:
        """What matters most now: the "code", the "graph", or two "branches" side by side."""
        if self.is_browsing:
            return "runs" if len(self.browsing.file.runs) > 1 else "inside"
        if player := self.shown:
            return availability.side_view(player)
        return "graph" if isinstance(self.entry.pattern, Flow) else "code"

    @property
    def drawer(self) -> str:
        """The open drawer. The visitor's choice holds until the side view changes."""
        side_view = self.side_view
        if self._drawer == "class" or (self._drawer and self._side_view_then == side_view):
            return self._drawer
        if side_view == "branches":  # two runs side by side need the whole width
            return ""
        player = self.shown
        if side_view != "runs" and player and player.run.recipe.pattern_name == "watch":
            return "inside"  # it has no code to show
        return side_view

    @drawer.setter
    def drawer(self, name: str) -> None:
        self._side_view_then = self.side_view
        self._drawer = name
        self.looking_at = 0  # the Class drawer opens on the roster, since it may be on a projector

    def open_drawer(self, name: str) -> None:
        self.drawer = name
        self.inspected = LATEST_EVENT
        self._drawer_opened_at = self._moment

    @property
    def has_just_opened_drawer(self) -> bool:
        """True from the opening of a drawer until the next event or poll.

        On a phone, a question usually hides the drawer, but not during this time.
        """
        return self._drawer_opened_at == self._moment

    @property
    def _moment(self) -> object:
        player = self.shown
        polls = len(self.classroom.polls.all) if self.classroom else 0
        return polls, player and (player.run_list.main.key, len(player.run.events))

    def close_forms(self) -> None:
        self.drawer = self.drawer if self.drawer in VIEWS else ""
        if self.is_browsing and self.drawer in ("runs", "label"):
            self.browsing.is_drawer_raised = False

    @property
    def inspected(self) -> tuple[int, int]:
        """The side and the number of the event in the Inside drawer, until another run is shown."""
        player = self.shown
        if player and player.run_list.main is self._inspected_run:
            return self._inspected
        return LATEST_EVENT

    @inspected.setter
    def inspected(self, side_and_seq: tuple[int, int]) -> None:
        player = self.shown
        self._inspected_run = player.run_list.main if player else None
        self._inspected = side_and_seq

    # The pattern and the task

    @property
    def task(self) -> str:
        return self.task_box.text

    @property
    def has_a_new_task(self) -> bool:
        """Whether the next step begins a new run."""
        return not (self.is_watching or self.is_browsing) and self.task_box.is_next

    def set_language(self, language: str) -> None:
        """Change the language, and the example too if the visitor has not chosen or begun one."""
        is_untouched = self.task == self._first_task(self.entry) and not self.player
        self.language = language
        if is_untouched:
            self.task_box.replace(self._first_task(self.entry))

    def pick_pattern(self, id: str) -> None:
        entry = self.menu.entry(id)
        if entry is not self.entry:
            self.reset()
            self.preferences.tools = None
            self.entry = entry
            self.task_box.replace(self.task_box.own_text or self._first_task(entry) or self.task)
            self._share_selection()

    def pick_example(self, task: str) -> None:
        self.reset()
        self.task_box.replace(task)
        self._share_selection()

    def _share_selection(self) -> None:
        self.workspace.selection = self._known_selection = Selection(self.entry.id, self.task)

    def sync(self) -> None:
        """Set Pattern and Task from the shown run, whichever press or tab brought it there."""
        self._drop_solved_problem()
        selection = self.workspace.selection
        if selection and selection is not self._known_selection and not self.player:
            self.entry = self.menu.entry(selection.pattern)
            if not self.task_box.own_text:
                self.task_box.replace(selection.task)
        self._known_selection = selection
        main = self.player.run_list.main if self.player and not self.is_watching else None
        if main and main is not self._synced_run:
            self.entry = self.menu.entries.get(main.run.recipe.pattern_name, self.entry)
            self.task_box.show_task_of_run(main.run.task)
        self._synced_run = main

    def _first_task(self, entry: MenuEntry) -> str:
        tasks = entry.tasks_for(self.language)
        return tasks[0] if tasks else ""

    # The runs

    def start_if_needed(self) -> Player:
        """Return the player. First start a run if there is none, or if the task has changed."""
        if self.has_a_new_task:
            run = self.preferences.start(self.entry, self.task)
            self.task_box.settle()
            self.open(run, self.entry.name)
        elif self.is_browsing and self.browsing.is_untouched:
            self.reset()
        assert self.player
        self.inspected = LATEST_EVENT
        self.player.breakpoint = self.drafts["breakpoint"]
        return self.player

    def open(self, run: Run, name: str, seq: int = 0, detail: str = "") -> None:
        self.workspace.open(run, name, seq, detail)
        self.set_following(False)
        self.sync()

    def switch_to(self, number: int) -> None:
        self.workspace.show(number)

    def watch(self, player: Player) -> None:
        """Show a watched program, whose player is shared by all of the owner's tabs."""
        self.workspace.player = player
        self.workspace.is_blank = False
        self.is_watching = True
        self.drafts.fill("breakpoint", player.breakpoint)

    @property
    def is_browsing(self) -> bool:
        """Whether this tab shows the runs of a file, as in `agentkit open`."""
        return self._browsing is not None

    @property
    def browsing(self) -> Browsing:
        assert self._browsing
        return self._browsing

    def browse(self, file: OpenedFile) -> None:
        self._browsing = Browsing(file, file.runs[0])
        self.show_logged_run(file.runs[0])
        self.browsing.is_drawer_raised = len(file.runs) > 1

    def show_logged_run(self, logged: LoggedRun) -> None:
        """Show one of the opened file's runs, in a player of its own."""
        run = logged.run
        self._save_typed_label()
        self.workspace.set_aside()
        self.workspace.player = Player(run, self.notify)
        self.workspace.is_blank = False
        self.browsing.go_to(logged)

    def _save_typed_label(self) -> None:
        """Store a label that was typed for the run on show, since the visitor is leaving it."""
        current = self.browsing.current
        typed = self.drafts.suggest("label", self.browsing.label_of(current).text, current.key)
        if self.drafts.is_entered("label"):
            self.browsing.file.labels.describe(current, typed.value)
            self.drafts.discard("label")

    def reset(self) -> None:
        """Set the runs aside. They stay in the list beside the buttons."""
        if self.is_browsing:
            self.browsing.is_untouched = False
        if self.player and (self.is_watching or self.is_browsing):
            self.player.reset()
            return
        history = self.player.run.recipe.history if self.player else []
        if history and not (self.task_box.differs_from_run or self.task in self.entry.tasks):
            # A follow-up makes no sense alone, so go back to the question that it followed.
            self.task_box.replace(str(history[0]["content"]))
        self.workspace.set_aside()
        self._synced_run = None
        self.inspected = LATEST_EVENT

    def set_following(self, is_following: bool) -> None:
        """Have a student follow the teacher or work alone. Nobody else can follow."""
        if self.student:
            self.is_following = is_following
            self.student.is_alone = not is_following
        self.inspected = LATEST_EVENT
