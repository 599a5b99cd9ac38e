// JupyterLite's kernel imports this file in place of Pyodide, and calls its loadPyodide.
import { Storage } from "./storage.js";

// Nearly every lesson needs these. IPython needs the last four to show a traceback, and it must
// be able to do that when the network has gone.
const NEEDED_AT_ONCE = `agentkit IPython traitlets comm pygments micropip piplite pyodide_kernel
  ipykernel pydantic pydantic_core annotated_types typing_extensions typing_inspection
  docstring_parser simpleeval tenacity yaml chardet ipywidgets graphviz
  stack_data executing asttokens pure_eval`.split(/\s+/);
const STOP_CHECK_MILLISECONDS = 250;
const STORE_MILLISECONDS = 2000;
const SIGINT = 2;

export async function loadPyodide({ agentkit: settings, stdout, stderr }) {
  const tab = new BroadcastChannel(settings.channel);
  const stopSignal = new StopSignal(tab);
  try {
    const { download, startPython } = await import(settings.runtimeUrl);
    const [pyodide, course] = await Promise.all([
      startPython(NEEDED_AT_ONCE, { stdout, stderr }),
      download(settings.courseUrl),
    ]);
    const storage = new Storage(settings.storageName);
    const kernel = pyodide.pyimport("agentkit.site.notebook.kernel");
    const folder = kernel.start(course, settings.path, settings.siteUrl, storage, stopSignal);
    // A stepper's buttons can write files while no cell is running.
    setInterval(() => stopSignal.isListening || folder.store_soon(), STORE_MILLISECONDS);
    pyodide.setInterruptBuffer(stopSignal);
    tab.postMessage({ state: "ready" });
    return pyodide;
  } catch (error) {
    tab.postMessage({ state: "failed", cause: String(error) });
    throw error;
  }
}

// A busy worker receives no messages, and shared memory needs headers that most hosts do not send.
// But a worker can always try to read a blob's URL, so the page says "stop" by revoking that URL.
// Pyodide reads item 0 of this object while Python runs, and takes its value as a signal.
class StopSignal {
  #newestUrl = "";
  #url = ""; // the one that was newest when the running cell began
  #nextCheck = 0;

  constructor(tab) {
    tab.onmessage = ({ data }) => (this.#newestUrl = data.stopUrl);
    tab.postMessage({ state: "starting" });
  }

  get isListening() {
    return this.#url !== "";
  }

  listen(isCellRunning) {
    this.#url = isCellRunning ? this.#newestUrl : "";
  }

  get 0() {
    if (!this.isListening || Date.now() < this.#nextCheck) return 0;
    this.#nextCheck = Date.now() + STOP_CHECK_MILLISECONDS;
    return canRead(this.#url) ? 0 : SIGINT;
  }

  set 0(_) {}
}

function canRead(url) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", url, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}
