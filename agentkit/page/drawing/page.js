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
        const waitSeconds = response.status === 503 && Number(response.headers.get("Retry-After"));
        document.body.classList.toggle("ak-full", waitSeconds > 0);
        if (waitSeconds) {
          document.body.classList.remove("ak-offline");
          // A tab that nobody is looking at must not take a place in a full demo.
          do await sleep(waitSeconds * 1000); while (document.hidden);
          continue;
        }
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
  const MAY_REPEAT = ["step", "back", "type"];
  let pressCount = 0;
  let meanings = {}; // what each button on the screen means, by its action; see screen.py
  let meaningsAtStart = {}; // the same, when the finger or the key went down
  for (const type of ["pointerdown", "keydown", "click"]) {
    addEventListener(type, (event) => {
      // A click with no pointer comes from the keyboard or from a screen reader.
      if (type !== "click" || event.detail === 0) meaningsAtStart = meanings;
    }, true);
  }

  async function press(action, values = []) {
    if (action !== "load") values = values.map(barelyTooLong);
    const last = outbox.at(-1);
    const isRepeated = last?.action === action && JSON.stringify(last.values) === JSON.stringify(values);
    if (isRepeated && !MAY_REPEAT.includes(action)) return; // the first press is still on its way
    if (action === "type" && outbox.length > 1 && last.action === "type" && last.values[0] === values[0]) {
      outbox.pop(); // newer text for the same box replaces it
    }
    pressCount += 1;
    outbox.push({ load: loadId, number: pressCount, action, values, meaning: meaningsAtStart[action] });
    if (outbox.length > 1) return; // an earlier call is still emptying the outbox
    while (outbox.length) {
      await post("press", outbox[0]);
      outbox.shift();
      storeTypedText();
    }
  }

  // The server refuses text past its limit, and one more character is enough for it to say so.
  function barelyTooLong(value) {
    const isTooLong = typeof value === "string" && value.length > latest.maxChars;
    return isTooLong ? [...value].slice(0, latest.maxChars + 1).join("") : value;
  }

  // Typed text. The browser keeps it too, so that no delay, reload or restart can replace it.

  const stored = JSON.parse(readStored("ak-typed") ?? "{}"); // from before a reload
  const typed = {}; // by box: the text, and the number of the press that carries it
  for (const box in stored.texts) typed[box] = { text: stored.texts[box], number: 0 };

  function type(box, text) {
    const sending = press("type", [box, text]);
    typed[box] = { text, number: pressCount };
    storeTypedText();
    return sending;
  }
  function storeTypedText() {
    const texts = Object.fromEntries(Object.entries(typed).map(([box, { text }]) => [box, text]));
    const unsent = outbox.filter((each) => each.action === "type").map((each) => each.values);
    store("ak-typed", JSON.stringify({ texts, unsent, drafts: latest.drafts }));
  }
  // The server may fill a box only if it had read all that was typed there when it drew the page.
  function protectTypedText(properties, pressesRead) {
    const box = properties.ak?.box;
    if (!typed[box] || !("value" in properties)) return;
    if (typed[box].number <= pressesRead && typed[box].text !== properties.value) delete typed[box];
    else properties.value = typed[box].text;
  }

  // Drawing

  let changed = {}; // the properties that Gradio has not been given yet, by the part's index
  let seen = []; // a checksum of each part
  let latest = { version: 0, drafts: stored.drafts }; // the server's latest reply
  async function start(layout) {
    for (const look of ["dark", "ak-large"]) {
      if (readStored(look)) document.body.classList.toggle(look, readStored(look) === "true");
    }
    for (const [box, text] of stored.unsent ?? []) await type(box, text);
    while (true) {
      const { version, drafts } = latest;
      const reply = await post("watch", { load: loadId, version, drafts, seen, language: navigator.language });
      if (!reply) {
        await sleep(1000);
        continue;
      }
      if (reply.layout !== layout) return location.reload(); // another command now has this port
      if (latest.drafts && latest.drafts !== reply.drafts) { // the server has forgotten this tab
        for (const box in typed) type(box, typed[box].text);
      }
      latest = reply;
      seen = reply.seen;
      document.documentElement.lang = reply.language;
      for (const index in reply.changed) {
        protectTypedText(reply.changed[index], reply.presses);
        changed[index] = { ...changed[index], ...reply.changed[index] };
      }
      storeTypedText();
      if (Object.keys(changed).length) ak.redraw(); // Gradio then calls `updates`
    }
  }
  function updates(noChange) {
    const all = seen.map((_, index) => {
      protectTypedText(changed[index] ?? {}, latest.presses); // more may have been typed since
      const { ak: ours, ...properties } = changed[index] ?? {};
      if (ours?.action) meanings = { ...meanings, [ours.action]: ours.meaning };
      return { ...noChange, ...properties };
    });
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
    if (!event.repeat || MAY_REPEAT.includes(action)) press(action);
  });
  addEventListener("click", (event) => {
    const card = event.target.closest("#trace [data-inspect]")?.dataset;
    if (card) press("inspect", [Number(card.side), Number(card.inspect)]);
    const button = event.target.closest("button[data-press]")?.dataset;
    if (button) press(button.press, JSON.parse(button.values ?? "[]"));
    const file = event.target.closest("button[data-download]")?.dataset.download;
    if (file) download(file);
  }, true);
  addEventListener("input", (event) => {
    const box = event.target.closest("[id^=box-]");
    if (box) type(box.id.slice("box-".length), event.target.value);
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
