// Start Python in a web worker, with agentkit, its packages and Graphviz ready to be imported.
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";
import { instance as loadGraphviz } from "./viz.js";

const HERE = new URL(".", import.meta.url).href;

export async function download(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.status} ${url}`);
  return new Uint8Array(await response.arrayBuffer());
}

// An import cannot wait for a promise, so this request blocks. Only a worker may do that.
function downloadNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return null;
  }
  return request.status === 200 ? new Uint8Array(request.response) : null;
}

// The modules in `needed` are downloaded at once, side by side, and the others when imported.
export async function startPython(needed, options, readNow = downloadNow) {
  const text = async (name) => new TextDecoder().decode(await download(HERE + name));
  const { archives, lock } = JSON.parse(await text("packages.json"));
  const early = new Map();
  const downloadEarly = async (file) => early.set(file, await download(HERE + file));
  const [pyodide, graphviz, importer] = await Promise.all([
    loadPyodide({ ...options, indexURL: HERE, lockFileContents: lock, createPyodideModule }),
    loadGraphviz(),
    text("importer.txt"),
    ...needed.map((name) => downloadEarly(archives[name])),
  ]);

  const render = (source, format) => graphviz.renderString(source, { format });
  pyodide.registerJsModule("viz", { render });
  const globals = pyodide.toPy({});
  pyodide.runPython(importer, { globals, filename: "/lib/python3.14/site-packages/importer.py" });
  globals.get("install")(archives, (file) => {
    const content = early.get(file) ?? readNow(HERE + file);
    early.delete(file);
    return content;
  });
  return pyodide;
}
