// The files that this browser keeps. JupyterLite has them in IndexedDB, one record for each path.
// Its own way into them needs a service worker, which a page on plain HTTP cannot have.

function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

export class Storage {
  constructor(name) {
    this.name = name;
  }

  // Return when each file was last changed, or "" for a folder. Notebooks are left out.
  list() {
    return this.#transaction("readonly", async (files) => {
      const stamps = {};
      for (const path of await result(files.getAllKeys())) {
        if (path.endsWith(".ipynb")) continue;
        const record = await result(files.get(path));
        stamps[path] = record.type === "directory" ? "" : record.last_modified;
      }
      return stamps;
    });
  }

  // Return when a file was last changed, or "" if the browser has not stored it.
  stampOf(path) {
    const read = async (files) => (await result(files.get(path)))?.last_modified ?? "";
    return this.#transaction("readonly", read);
  }

  copy(path, newPath) {
    return this.#transaction("readwrite", async (files) => {
      const { name } = newRecord(newPath);
      files.put({ ...(await result(files.get(path))), name, path: newPath }, newPath);
    });
  }

  // The format is "base64" or "text".
  read(path) {
    return this.#transaction("readonly", async (files) => {
      const { format, content } = await result(files.get(path));
      if (format !== "json") return { format, content };
      return { format: "text", content: JSON.stringify(content) };
    });
  }

  // Store a file and return its new stamp, or return "" if it no longer has the expected stamp.
  write(path, content, size, expectedStamp) {
    return this.#transaction("readwrite", async (files) => {
      const record = await result(files.get(path));
      if (record && record.last_modified !== expectedStamp) return "";
      await addFolders(files, path);
      const type = path.endsWith(".ipynb") ? "notebook" : "file";
      const file = { ...newRecord(path), type, format: "base64", content, size };
      files.put(file, path);
      return file.last_modified;
    });
  }

  remove(path, expectedStamp) {
    return this.#transaction("readwrite", async (files) => {
      const record = await result(files.get(path));
      if (record?.last_modified === expectedStamp) files.delete(path);
    });
  }

  // A file is listed only inside its folder, and an update of the site might drop that folder.
  keepFoldersOf(path) {
    return this.#transaction("readwrite", (files) => addFolders(files, path));
  }

  // The database is closed each time, or JupyterLite could not add its other tables to it.
  async #transaction(mode, action) {
    const database = await result(indexedDB.open(this.name));
    try {
      const transaction = database.transaction("files", mode);
      const committed = new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      const [value] = await Promise.all([action(transaction.objectStore("files")), committed]);
      return value;
    } finally {
      database.close();
    }
  }
}

function newRecord(path) {
  const now = new Date().toISOString();
  const name = path.split("/").at(-1);
  return { name, path, created: now, last_modified: now, mimetype: "", writable: true };
}

async function addFolders(files, path) {
  const parts = path.split("/");
  for (let count = 1; count < parts.length; count++) {
    const folder = parts.slice(0, count).join("/");
    if (await result(files.getKey(folder))) continue;
    const contents = { type: "directory", format: "json", content: null, size: 0 };
    files.put({ ...newRecord(folder), ...contents }, folder);
  }
}
