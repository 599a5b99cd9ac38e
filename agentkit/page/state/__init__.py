"""What the server knows about its visitors. Nothing here imports Gradio.

visit.py         one browser tab; begin here
visits.py        all the tabs, and when they are dropped
drafts.py        what is typed in a tab's boxes
task_box.py      which task the Task box shows, and whether Step would start it
demo.py          the limits and the live calls of a public demo
preferences.py   a tab's model, tools and limits, and the runs that are started with them
menu.py          the patterns and tools on offer
rivals.py        which patterns can be compared with a run
loading.py       opening a saved run safely
opened.py        the runs of `agentkit open`, and a tab's place among them
class_choices.py keeping a class member's choices from one tab to the next
class_runs.py    the tools, memory and model of a class's restored and projected runs
preparing.py     having the local model read a prompt while a task is typed
autosave.py      saving a run as it goes
memory.py        what the `remember` tool keeps for a visitor
notifier.py      waking the request that waits for a change
"""
