"""What runs in a student's browser, beside JupyterLite.

configure.js   in the page: the settings that differ from tab to tab
tab.js         in the page: Download, Stop and notices, with bar.js and bar.css
saving.js      in the page: saving, also when a tab closes or two tabs have the same notebook
names.js       in the page: no renamed or new file replaces a stored one
worker.js      in the kernel's web worker: it starts Python, and listens for Stop
storage.js     reading and writing the files that the browser keeps
kernel.py      what happens before and after each cell
folder.py      Python's copy of the student's files
interrupts.py  what Stop does to a running cell
unavailable.py what `input()`, `!` and `%pip` say
output.py      a limit on what one cell may print
"""
