// Deno runs this. It starts Pyodide, in which compile.py compiles each archive that is named.
import { loadPyodide } from "./pyodide.mjs";

const pyodide = await loadPyodide({ indexURL: import.meta.dirname });
pyodide.runPython(await Deno.readTextFile("compile.py"));
const compileArchive = pyodide.globals.get("compile_archive");
for (const name of Deno.args) {
  pyodide.FS.writeFile("/source.zip", await Deno.readFile(`source/${name}`));
  compileArchive("/source.zip", "/compiled.zip", name.startsWith("python_stdlib"));
  await Deno.writeFile(`compiled/${name}`, pyodide.FS.readFile("/compiled.zip"));
  console.log(name);
}
