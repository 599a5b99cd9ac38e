// Jupyter saves a changed document every second. This closes the gaps that such saving leaves.
import { Storage } from "./storage.js";

// Return a function that saves at once, for the moments at which a tab might be lost.
export function keepSaved(context) {
  const { model } = context;
  const jupytersSave = context.save.bind(context);
  let changes = 0;
  model.contentChanged.connect(() => changes++);
  async function saveOnce() {
    const changesBefore = changes;
    await jupytersSave();
    // Jupyter now counts the document as saved, even if it was typed in during the save.
    if (changes !== changesBefore) model.dirty = true;
  }

  // Saves must take turns, or Jupyter would mistake one of them for a change in another tab.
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

  document.addEventListener("visibilitychange", saveIfChanged);
  addEventListener("beforeunload", (event) => {
    saveIfChanged();
    if (model.dirty) event.preventDefault();
  });
  new Storage(window.agentkitSite.storageName).keepFoldersOf(context.path);
  navigator.storage?.persist?.(); // or the browser may clear the work to make room
  return saveIfChanged;
}
