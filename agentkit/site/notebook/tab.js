// What a student's tab adds to JupyterLite: it keeps the work, hands it over, and stops a loop.
import { addButton, addNotice, element, showStatus, texts } from "./bar.js";
import { keepSaved } from "./saving.js";

const site = window.agentkitSite;
const SLOW_CELL_MILLISECONDS = 3000;
// A teacher's laptop is reached by its number on the wifi, which may change from day to day.
const isOnALaptop = /^(?!127\.)[\d.]+$/.test(location.hostname);
const whereWorkIs = isOnALaptop ? texts.keptToday : texts.kept;

const kindOfPage = document.body.dataset.notebook;
showStatus(kindOfPage === "notebooks" ? texts.starting : whereWorkIs);
if (kindOfPage === "notebooks") {
  const stop = listenToTheWorker();
  const { context, sessionContext } = await openDocument();
  const save = keepSaved(context);
  sessionContext.statusChanged.connect((_, status) => status === "busy" && save());
  addButton(texts.download, () => download(context)).className = "ak-main";
  offerStop(jupyterapp, sessionContext, stop);
  warnOfAnotherTab(context.path);
  describeLesson(context);
} else if (kindOfPage === "edit" && Object.hasOwn(site.readingPages, site.notebook)) {
  location.replace(site.siteUrl + site.readingPages[site.notebook]); // not its Markdown source
} else if (kindOfPage === "edit") {
  keepSaved((await openDocument()).context);
}

async function openDocument() {
  while (!window.jupyterapp?.shell.currentWidget?.context?.isReady) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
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
  const file = new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" });
  element("a", { href: URL.createObjectURL(file), download: context.path.split("/").at(-1) }).click();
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
