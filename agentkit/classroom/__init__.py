"""Class mode: students join with a code, follow the teacher's run, vote and share one model.

classroom.py           the seats, and the teacher's run that the students follow
members.py             the teacher and the students, with their runs and their choices
model_queue.py         how the students take turns at the live model
polls.py               questions to the class, and the votes
roster.py              how each student is getting on, and the results as a spreadsheet
joining.py             the invitation on the projector, and the form for joining
course_site.py         the course's website, which the class serves
notebook_calls.py      the calls that the students' notebooks make to the live model
notebook_requests.py   what such a call may ask for
class_file.py          the class on disk, so that it survives a restart
member_files.py        one person's work on disk
format_1.py            reading a class that an earlier release saved

Nothing here imports Gradio. `agentkit.page` draws a class and serves it.
"""
