"""`agentkit mark`: run handed-in notebooks, and apply the teacher's checks. See docs/marking.md.

hand_ins/        what the class handed in, and whose it is
lesson.py        the teacher's notebook, with lesson_files.py for the files that it needs
rehearsal.py     marks the teacher's own copy first
marker.py        marks each hand-in: execution.py runs it, and judging.py explains the result
worker.py        a process in which a notebook runs. launchers.py puts it in the sandbox
inside/          the code that runs in that process, and sends what messages.py describes
code_answers/    the code of each answer, and remarks on copies
written/         written questions and their answers
gradebook/       all that is kept and written, beginning with the results of records.py
"""
