// What a student's tab adds to JupyterLite: it keeps the work, hands it over, and stops a loop.
import { addButton, addNotice, element, showStatus, texts } from "./bar.js";
import { protectStoredFiles } from "./names.js";
import { keepSaved, withTheTime } from "./saving.js";

const site = window.agentkitSite;
const SLOW_CELL_MILLISECONDS = 3000;
// A teacher's laptop is reached by its IP address, which may change from day to day.
const isOnALaptop = /^(?!127\.)[\d.]+$/.test(location.hostname);
const whereWorkIs = isOnALaptop ? texts.keptToday : texts.kept;

showStatus(site.app === "notebooks" ? texts.starting : whereWorkIs);
if (site.app === "notebooks") {
  const stop = listenToTheWorker();
  const { context, sessionContext } = await openDocument();
  const save = keepSaved(context);
  sessionContext.statusChanged.connect((_, status) => status === "busy" && save());
  addButton(texts.download, () => download(context)).className = "ak-main";
  offerStop(jupyterapp, sessionContext, stop);
  describeLesson(context);
} else if (site.app === "edit" && Object.hasOwn(site.readingPages, site.path)) {
  location.replace(site.siteUrl + site.readingPages[site.path]); // not its Markdown source
} else if (site.app === "edit") {
  const { context } = await openDocument();
  keepSaved(context);
  const downloadFile = () => saveAs(context.path, context.model.toString(), "application/octet-stream");
  addButton(texts.downloadFile, downloadFile).className = "ak-main"; // as for an exported run
}
await until(() => window.jupyterapp);
protectStoredFiles(jupyterapp.serviceManager.contents);
if (site.app === "tree" && site.path) {
  await until(() => document.querySelector(".jp-DirListing-item"));
  jupyterapp.commands.execute("filebrowser:go-to-path", { path: site.path });
}

async function until(find) {
  while (!find()) await new Promise((resolve) => setTimeout(resolve, 50));
}

async function openDocument() {
  await until(() => window.jupyterapp?.shell.currentWidget?.context?.isReady);
  return jupyterapp.shell.currentWidget;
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
    showStatus(data.state === "starting" ? texts.starting : whereWorkIs);
    if (data.state === "starting") renewStopUrl();
    if (data.state === "failed") addNotice(`${texts.failed} (${data.cause})`);
  };
  return renewStopUrl;
}

// The file is made from what is on the screen, so this works with a stuck kernel and no network.
function download(context) {
  const notebook = context.model.toJSON();
  notebook.metadata.kernelspec = { name: "python3", display_name: "Python 3", language: "python" };
  saveAs(context.path, JSON.stringify(notebook, null, 1), "application/x-ipynb+json");
}

function saveAs(path, text, type) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: path.split("/").at(-1) }).click();
}

// A slow cell gets a Stop button. If it ignores that too, the way out is to restart Python.
function offerStop(app, sessionContext, stop) {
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
  await context.save();
  await context.rename(withTheTime(context.path.split("/").at(-1)));
  location.replace(address);
}
