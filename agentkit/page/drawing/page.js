// The browser's half of screen.py. It sends presses in order, and hands Gradio what has changed.
window.ak = (() => {
  const byId = (id) => document.getElementById(id);
  const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

  function randomId() {
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  }

  // A notebook's frame may forbid storage. The page still works then, but a reload starts afresh.
  function readStored(name) {
    try {
      return sessionStorage.getItem(name);
    } catch {
      return null;
    }
  }
  function store(name, value) {
    try {
      sessionStorage.setItem(name, value);
    } catch {}
  }

  // Talking to the server

  const tabId = readStored("ak-tab") ?? randomId();
  store("ak-tab", tabId);
  const loadId = randomId();
  const urlOf = (path) => `ak/${path}?tab=${tabId}`; // relative, since a JupyterHub adds a prefix

  // The wifi may be bad, so a request is repeated until it gets through.
  async function post(path, body) {
    while (true) {
      try {
        const response = await fetch(urlOf(path), {
          method: "POST",
          headers: { "Content-Type": "application/json" },
          body: JSON.stringify(body),
          signal: AbortSignal.timeout(40_000),
        });
        if (response.status === 401) location.reload(); // a new class has begun, so join again
        document.body.classList.toggle("ak-crowded", response.status === 429);
        if (response.status < 500) {
          const reply = response.status === 200 ? await response.json() : null;
          document.body.classList.remove("ak-offline");
          return reply;
        }
      } catch {}
      document.body.classList.add("ak-offline");
      await sleep(1000);
    }
  }

  // Presses go one at a time. The first in the outbox is the one that is being sent.
  const outbox = [];
  let pressCount = 0;
  async function press(action, values = []) {
    const waiting = outbox.length > 1 ? outbox.at(-1) : null;
    if (action === "type" && waiting?.action === "type" && waiting.values[0] === values[0]) {
      outbox.pop(); // newer text for the same box replaces it
    }
    pressCount += 1;
    outbox.push({ load: loadId, number: pressCount, action, values });
    if (outbox.length > 1) return; // an earlier call is still emptying the outbox
    while (outbox.length) {
      await post("press", outbox[0]);
      outbox.shift();
    }
  }

  let changed = {}; // the properties that Gradio has not been given yet, by the part's index
  let seen = []; // a checksum of each part
  async function start() {
    for (const look of ["dark", "ak-large"]) {
      if (readStored(look)) document.body.classList.toggle(look, readStored(look) === "true");
    }
    let version = 0;
    while (true) {
      const reply = await post("watch", { version, seen, language: navigator.language });
      if (!reply) {
        await sleep(1000);
        continue;
      }
      version = reply.version;
      seen = reply.seen;
      document.documentElement.lang = reply.language;
      for (const index in reply.changed) changed[index] = { ...changed[index], ...reply.changed[index] };
      if (Object.keys(changed).length) ak.redraw(); // Gradio then calls `updates`
    }
  }
  function updates(noChange) {
    const all = seen.map((_, index) => ({ ...noChange, ...changed[index] }));
    changed = {};
    document.body.classList.add("ak-ready");
    return all;
  }

  function toggle(look) {
    store(look, document.body.classList.toggle(look));
    dispatchEvent(new Event("resize")); // so that scrolling.js looks again
  }
  function download(file) {
    const link = document.createElement("a");
    link.href = urlOf(file);
    link.download = "";
    link.click();
  }

  // Keys, clicks, typing and files that Gradio does not handle for us

  // A presenter's clicker sends Page Down and Page Up.
  const KEYS = {
    ArrowRight: "step", PageDown: "step", ArrowLeft: "back", PageUp: "back",
    p: "play_or_pause", e: "finish", Escape: "stop", r: "reset",
  };
  addEventListener("keydown", (event) => {
    const isTyping = event.target.closest("textarea, input:not([type=radio], [type=checkbox], [type=file])");
    const isChoosing = event.target.matches("input[type=radio]:focus-visible") && event.key.startsWith("Arrow");
    if (isTyping || isChoosing || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = KEYS[event.key];
    const hasButtons = byId("step")?.offsetParent; // a student who follows the teacher has none
    if (!action || !hasButtons) return;
    event.preventDefault();
    press(action);
  });
  addEventListener("click", (event) => {
    const isRepeated = event.detail > 1;
    // A double click must not also decide the next call, which nobody has read.
    if (isRepeated && event.target.closest("#approval button, .ak-careful, #poll button")) {
      event.stopPropagation();
      return;
    }
    const card = event.target.closest("#trace [data-inspect]")?.dataset;
    if (card) press("inspect", [Number(card.side), Number(card.inspect)]);
    const student = event.target.closest("#roster [data-project]")?.dataset.project;
    if (student && !isRepeated) press("project", [Number(student)]);
    const file = event.target.closest("#earlier-classes [data-download]")?.dataset.download;
    if (file && !isRepeated) download(file);
  }, true);
  addEventListener("input", (event) => {
    const box = event.target.closest("[id^=box-]");
    if (box) press("type", [box.id.slice("box-".length), event.target.value]);
  }, true);
  addEventListener("change", ({ target }) => {
    const file = target.closest("#load") && target.files[0];
    if (!file) return;
    if (file.size > target.dataset.maxBytes) {
      press("load", [file.name, null]); // the server then says that it is too large
    } else {
      const reader = new FileReader();
      reader.onload = () => press("load", [file.name, reader.result.split(",")[1] ?? ""]);
      reader.readAsDataURL(file);
    }
    target.value = "";
  }, true);
  addEventListener("pagehide", () => navigator.sendBeacon(urlOf("leave")));

  return { press, start, updates, toggle, download };
})();
