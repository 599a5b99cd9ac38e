// What a student's tab adds to JupyterLite: it keeps the work, hands it over, and stops a loop.
import { addButton, addNotice, element, showStatus, texts } from "./bar.js";
import { Storage } from "./storage.js";

const site = window.agentkitSite;
const SLOW_CELL_MILLISECONDS = 3000;

if (document.body.dataset.notebook === "notebooks") {
  showStatus(texts.starting);
  const stop = listenToTheWorker();
  const app = await until(() => window.jupyterapp);
  const panel = await until(() => app.shell.currentWidget?.sessionContext && app.shell.currentWidget);
  await panel.context.ready;
  keepWork(panel);
  addButton(texts.download, () => download(panel.context)).className = "ak-main";
  offerStop(app, panel, stop);
  warnOfAnotherTab(panel.context.path);
  describeLesson(panel.context);
} else if (Object.hasOwn(site.readingPages, site.notebook)) {
  location.replace(site.siteUrl + site.readingPages[site.notebook]); // not its Markdown source
} else {
  showStatus(texts.kept);
}

async function until(find) {
  while (!find()) await new Promise((resolve) => setTimeout(resolve, 50));
  return find();
}

// Follow Python's start, and return a function that interrupts it. worker.js explains how.
function listenToTheWorker() {
  const worker = new BroadcastChannel(site.channel);
  let stopUrl = "";
  function renewStopUrl() {
    URL.revokeObjectURL(stopUrl);
    stopUrl = URL.createObjectURL(new Blob(["go on"]));
    worker.postMessage({ stopUrl });
  }
  worker.onmessage = ({ data }) => {
    document.body.dataset.python = data.state;
    showStatus(data.state === "starting" ? texts.starting : texts.kept);
    if (data.state === "starting") renewStopUrl();
    if (data.state === "failed") addNotice(`${texts.failed} (${data.cause})`);
  };
  return renewStopUrl;
}

// Jupyter saves every second. This also saves at the last moments before a tab might be lost.
function keepWork({ context, sessionContext }) {
  // Saves must take turns, or Jupyter would mistake one of them for a change in another tab.
  const saveNow = context.save.bind(context);
  let latest = Promise.resolve();
  let unfinished = 0;
  context.save = () => {
    unfinished++;
    latest = latest.then(saveNow, saveNow).finally(() => unfinished--);
    return latest;
  };
  function save() {
    if (context.model.dirty && !unfinished) context.save().catch(() => {}); // Jupyter shows errors
  }
  sessionContext.statusChanged.connect((_, status) => status === "busy" && save());
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => {
    if (!context.model.dirty) return;
    save();
    event.preventDefault();
  });
  new Storage(site.storageName).keepFoldersOf(context.path);
  navigator.storage?.persist?.(); // or the browser may clear the work to make room
}

// The file is made from what is on the screen, so this works with a stuck kernel and no network.
function download(context) {
  const notebook = context.model.toJSON();
  notebook.metadata.kernelspec = { name: "python3", display_name: "Python 3", language: "python" };
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  element("a", { href: URL.createObjectURL(file), download: context.path.split("/").at(-1) }).click();
}

// A slow cell gets a Stop button. If it ignores that too, the way out is to restart Python.
function offerStop(app, { sessionContext }, stop) {
  const button = addButton(texts.stop, () => app.commands.execute("notebook:interrupt-kernel"));
  let timer, notice;
  function ifStillBusy(action) {
    clearTimeout(timer);
    const isRunning = sessionContext.session?.kernel?.status === "busy";
    if (isRunning) timer = setTimeout(action, SLOW_CELL_MILLISECONDS);
  }
  function offerRestart() {
    notice?.remove();
    notice = addNotice(texts.doesNotStop);
    addButton(texts.restart, () => sessionContext.restartKernel(), notice);
  }
  function reset() {
    button.hidden = true;
    notice?.remove();
    ifStillBusy(() => (button.hidden = document.body.dataset.python !== "ready"));
  }
  reset();
  sessionContext.statusChanged.connect(reset);
  app.commands.commandExecuted.connect((_, { id }) => {
    if (!id.includes("interrupt")) return;
    stop();
    ifStillBusy(offerRestart);
  });
}

function warnOfAnotherTab(path) {
  const tabs = new BroadcastChannel(`${site.storageName} ${path}`);
  tabs.onmessage = ({ data }) => {
    if (data === "opened") tabs.postMessage("open already");
    else addNotice(texts.anotherTab);
  };
  tabs.postMessage("opened");
}

// Say if the lesson cannot run here, and if the site has a newer edition than the student's copy.
function describeLesson(context) {
  const path = context.path;
  if (texts.needs[path]) addNotice(texts.needs[path]);
  const edition = site.editions[path];
  if (!edition || context.model.getMetadata(site.editionKey) === edition) return;
  addButton(texts.openNew, () => openNewEdition(context), addNotice(texts.updated));
}

async function openNewEdition(context) {
  const address = location.href;
  const time = new Date().toLocaleString("sv").replaceAll(":", "."); // as in 2027-01-31 14.05.59
  await context.save();
  await context.rename(context.path.split("/").at(-1).replace(/\.ipynb$/, ` (${time}).ipynb`));
  location.replace(address);
}
