// Jupyter saves a changed document every second. This closes the gaps that such saving leaves.
import { addNotice, texts } from "./bar.js";
import { Storage } from "./storage.js";

const site = window.agentkitSite;
const storage = new Storage(site.storageName);
const LONGEST_SAVE_MILLISECONDS = 10_000;

export function withTheTime(path) {
  const time = new Date().toLocaleString("sv").replaceAll(":", "."); // as in 2027-01-31 14.05.59
  return path.replace(/(\.[^./]*)?$/, ` (${time})$1`);
}

// Return a function that saves at once, for the moments at which a tab might be lost.
export function keepSaved(context) {
  const { model } = context;
  const jupytersSave = context.save.bind(context);
  async function saveOnce() {
    if (await hasChangedElsewhere(context)) await keepOtherVersion(context.path);
    await jupytersSave();
    if (!model.dirty) localStorage.removeItem(draftKey(context));
  }

  // Saves must take turns, or one of them would be mistaken for a change in another tab.
  let latest = Promise.resolve();
  let unfinished = 0;
  context.save = () => {
    unfinished++;
    latest = latest.then(saveOnce, saveOnce).finally(() => unfinished--);
    return latest;
  };
  function saveIfChanged() {
    if (model.dirty && !unfinished) context.save().catch(() => {}); // Jupyter shows the error
  }

  function leave(event) {
    if (model.dirty && !keepDraft(context)) event.preventDefault();
    saveIfChanged();
  }
  async function comeBack() {
    const isOutOfDate = !unfinished && (await hasChangedElsewhere(context));
    if (isOutOfDate && !model.dirty && !unfinished) await context.revert();
  }
  addEventListener("beforeunload", leave);
  addEventListener("pagehide", leave);
  addEventListener("focus", comeBack);
  document.addEventListener("visibilitychange", (event) => (document.hidden ? leave(event) : comeBack()));

  restoreDraft(context);
  storage.keepFoldersOf(context.path);
  navigator.storage?.persist?.(); // or the browser may clear the work to make room
  return saveIfChanged;
}

async function hasChangedElsewhere({ path, contentsModel }) {
  const stored = await storage.stampOf(path);
  return stored !== "" && stored !== contentsModel.last_modified;
}

// Jupyter would ask which version to discard, in a dialog that the next typed space confirms.
async function keepOtherVersion(path) {
  const copy = withTheTime(path);
  await storage.copy(path, copy);
  addNotice(`${texts.bothKept} ${copy}`);
}

// A tab that is closing cannot wait for a save, but it can write to localStorage at once.
function draftKey({ path }) {
  return `${site.storageName} draft ${path}`;
}

function keepDraft(context) {
  try {
    const draft = { time: Date.now(), text: context.model.toString() };
    localStorage.setItem(draftKey(context), JSON.stringify(draft));
    return true;
  } catch {
    return false; // it is too large
  }
}

async function restoreDraft(context) {
  const draft = JSON.parse(localStorage.getItem(draftKey(context)));
  if (!draft) return;
  const age = Date.parse(context.contentsModel.last_modified) - draft.time;
  const isStored = await storage.stampOf(context.path);
  if (isStored && age > LONGEST_SAVE_MILLISECONDS) await keepOtherVersion(context.path);
  context.model.fromString(draft.text);
  context.model.dirty = true;
}
