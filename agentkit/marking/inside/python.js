// Start the site's Python, and give it the marker's requests one by one.
const { readFileSync } = Deno;
// Without these two, Pyodide takes this for a browser's worker, and behaves as it does on the site.
delete globalThis.Deno;
delete globalThis.process;
// A file has no media type, and this function insists on one.
WebAssembly.instantiateStreaming = async (response, imports) =>
  WebAssembly.instantiate(await (await response).arrayBuffer(), imports);

async function startSession() {
  const { startPython } = await import("./start.js");
  const ignore = () => {};
  // Python gets none of JavaScript's globals. Some can fill the disk without any permission.
  const options = { jsglobals: {}, stdin: ignore, stdout: ignore, stderr: ignore };
  const pyodide = await startPython([], options, (url) => readFileSync(new URL(url)));
  const { Session } = pyodide.pyimport("agentkit.marking.inside.session");
  return Session("/home/marking", (line) => postMessage(line));
}

const session = startSession();
onmessage = async ({ data }) => (await session).answer(data);
