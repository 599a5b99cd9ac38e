"""A teacher's course with everything in it that our own lessons happen not to have."""

from base64 import b64encode
from io import BytesIO
from pathlib import PurePosixPath

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output, new_raw_cell
from PIL import Image

from agentkit.handout.course import Course

SCRIPT = "<script>window.ran = 1</script>"
ELSEWHERE = "http://pictures.invalid"
ODD_NAME = "第2课 #1 100%.ipynb"
PROSE = rf"""# Rain & {SCRIPT} <img src=x onerror="window.ran = 1">

The model writes <think> first. It costs $5 or $6.
This: $a_1 * b_2 * c$ is a formula.

\begin{{align}} x_1 &= 2 \\ y_1 &= 3 \end{{align}}

![attached](attachment:my%20plot.png) ![beside](<pictures/雨 #1.png>) ![lost](lost.png)
![remote]({ELSEWHERE}/a.png) [![badge]({ELSEWHERE}/b.svg)](https://example.org/)
<iframe src="{ELSEWHERE}/film" title="A film"></iframe>
<div style="position:fixed;color:red;background:u\72l({ELSEWHERE}/c.png)">Styled</div>
<style>body {{ display: none }}</style>
<meta http-equiv="refresh" content="0;url={ELSEWHERE}">

[press](javascript:window.ran=1) [odd](第2课%20%231%20100%25.ipynb) [notes](notes.md#Good-to-know)
[no anchor](notes.md#nothing) [below](#mine) [answers](solutions/a.py) [manual](../docs/a.md)
[data](data.csv)

<a name="mine"></a>{"long" * 60}

| {" | ".join(["a_wide_column"] * 9)} |
|{"---|" * 9}
| {" | ".join("123456789")} |
"""
SVG = f"""<svg xmlns="http://www.w3.org/2000/svg" width="900" height="40">{SCRIPT}
<image href="{ELSEWHERE}/d.png"/><text y="25">A drawing</text></svg>"""


def write_notebook(path, *cells, **metadata):
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata=metadata), path)


def all_of(folder):
    files = [PurePosixPath(*path.relative_to(folder).parts) for path in folder.rglob("*.*")]
    return Course(folder, sorted(files))


def awkward_course(folder):
    png = BytesIO()
    Image.new("RGB", (700, 40), "teal").save(png, "png")
    picture = {"image/png": b64encode(png.getvalue()).decode()}
    bundles = [
        {"text/html": f"<table><tr><td>In a table</td></tr></table>{SCRIPT}"},
        {"text/html": '<b onmouseover="window.ran = 1">Bold</b><svg onload="window.ran = 1"/>'},
        {"application/javascript": "window.ran = 1"},
        {"application/vnd.jupyter.widget-view+json": {"model_id": "1"}, "text/plain": "Slider()"},
        {"image/svg+xml": SVG},
        {"text/markdown": "**From Markdown**"},
        picture,
    ]
    outputs = [
        new_output("stream", text=f"10%\r100%\n{SCRIPT}\n"),
        *(new_output("display_data", bundle) for bundle in bundles),
        new_output("error", ename="E", evalue="", traceback=["\x1b[31mKeyError\x1b[0m: '<b>'"]),
    ]
    write_notebook(
        folder / "lesson 1.ipynb",
        new_markdown_cell(PROSE, attachments={"my plot.png": picture}),
        new_raw_cell(f"Raw {SCRIPT}"),
        new_code_cell(f'print("{SCRIPT}")  # {"wide " * 40}', outputs=outputs),
        new_code_cell("show(42)", outputs=[new_output("display_data", {"text/plain": "Mine"})]),
    )
    write_notebook(folder / "lesson 10.ipynb", "# A server", agentkit_needs="port")
    write_notebook(folder / "lesson 9.ipynb", new_code_cell("1 + 1"))
    write_notebook(folder / ODD_NAME, "# 下雨了\n\n这一课只有中文。")
    (folder / "notes.md").write_text("---\nby: me\n---\n# Notes\n\n## Good to know\n", "utf-8")
    (folder / "data.csv").write_text("1,2\n", "utf-8")
    (folder / "pictures").mkdir()
    (folder / "pictures" / "雨 #1.png").write_bytes(png.getvalue())
    return all_of(folder)
