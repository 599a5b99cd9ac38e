"""The Gradio components: what each one shows of a visit, and what each button does to it.

layout.py            what is on the page; begin here
screen.py            how the components are kept up to date, together with page.js
theme.py             the theme, and the style sheets and scripts that the browser gets
choices.py           Pattern, Task and Examples; menus.py draws their lists
status_lines.py      the lines under the trace
buttons.py           Step, Play and the others in their row
careful_buttons.py   buttons that remove or discard something
question_panels.py   the panel for an approval
recovery_panel.py    the panel for a run that needs a model
your_turn.py         the panel in which you are the model
poll_panel.py        the panel for a vote in class
student_panel.py     one student's run, in the Class drawer
opened_file.py       the buttons and the trace for `agentkit open`
panels.py            what those panels have in common
drawers.py           the list of drawers, and the small ones; the larger ones have their own files
"""
