// JupyterLite replaces a stored file, with no question, when another file takes its name.
import { texts } from "./bar.js";
import { Storage } from "./storage.js";

export function protectStoredFiles(contents) {
  const storage = new Storage(window.agentkitSite.storageName);
  const rename = contents.rename.bind(contents);
  contents.rename = async (path, newPath) => {
    if (!(await storage.stampOf(newPath))) return rename(path, newPath);
    throw Object.assign(new Error(`${texts.nameIsTaken} ${newPath}`), { response: { status: 400 } });
  };

  // A new file's number comes from a counter, which knows nothing of uploaded files.
  const newUntitled = contents.newUntitled.bind(contents);
  contents.newUntitled = async (options = {}) => {
    if (options.type === "directory") return newUntitled(options);
    const isNotebook = options.type === "notebook";
    const ending = isNotebook ? "ipynb" : (options.ext ?? "txt").replace(/^\./, "");
    const folder = options.path ? `${options.path}/` : "";
    const pathOf = (number) => `${folder}Untitled${number || ""}.${ending}`.replace(/^\//, "");
    let number = 0;
    while (await storage.stampOf(pathOf(number))) number++;
    const notebook = { cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 };
    const file = isNotebook ? { format: "json", content: notebook } : { format: "text", content: "" };
    return contents.save(pathOf(number), { type: options.type ?? "file", ...file });
  };
}
