// The browser's half of screen.py: send presses in order, and hand Gradio what has changed.
window.ak = (() => {
  const randomId = () =>
    [...crypto.getRandomValues(new Uint8Array(16))].map((n) => n.toString(16).padStart(2, "0")).join("");
  const part = (id) => document.getElementById(id);
  const rest = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

  // Storage may be barred in a notebook's frame. Then only a reload is lost.
  function stored(name, value) {
    try {
      if (value !== undefined) sessionStorage.setItem(name, value);
      return sessionStorage.getItem(name);
    } catch {
      return value;
    }
  }
  const tab = stored("ak-tab") ?? stored("ak-tab", randomId());
  const load = randomId();
  const address = (path) => `ak/${path}?tab=${tab}`; // relative, since a JupyterHub adds a prefix

  // On bad wifi, a request is tried until it gets through.
  async function post(path, body) {
    for (;;) {
      try {
        const response = await fetch(address(path), {
          method: "POST",
          headers: { "Content-Type": "application/json" },
          body: JSON.stringify(body),
          signal: AbortSignal.timeout(40_000),
        });
        if (response.status === 401) location.reload(); // a new class: back to the join form
        document.body.classList.toggle("ak-crowded", response.status === 429);
        if (response.status < 500) {
          const reply = response.status === 200 ? await response.json() : null;
          document.body.classList.remove("ak-offline");
          return reply;
        }
      } catch {}
      document.body.classList.add("ak-offline");
      await rest(1000);
    }
  }

  const outbox = [];
  let presses = 0;
  async function press(action, values = []) {
    const last = outbox.length > 1 && outbox.at(-1);
    if (action === "type" && last?.action === "type" && last.values[0] === values[0]) outbox.pop();
    if (outbox.push({ load, number: ++presses, action, values }) > 1) return;
    for (; outbox.length; outbox.shift()) await post("press", outbox[0]);
  }

  let changed = {}, seen = [];
  async function start() {
    for (const look of ["dark", "ak-large"]) {
      if (stored(look)) document.body.classList.toggle(look, stored(look) === "true");
    }
    for (let version = 0; ; ) {
      const reply = await post("watch", { version, seen, language: navigator.language });
      if (!reply) {
        await rest(1000);
        continue;
      }
      ({ version, seen } = reply);
      document.documentElement.lang = reply.language;
      for (const number in reply.changed) changed[number] = { ...changed[number], ...reply.changed[number] };
      if (Object.keys(changed).length) ak.redraw();
    }
  }
  function updates(noChange) {
    const all = seen.map((_, number) => ({ ...noChange, ...changed[number] }));
    changed = {};
    document.body.classList.add("ak-ready");
    return all;
  }

  function toggle(look) {
    stored(look, document.body.classList.toggle(look));
    keepInView();
  }
  function download(file) {
    Object.assign(document.createElement("a"), { href: address(file), download: "" }).click();
  }

  // The newest card and the lit line stay in view, but only a change moves the scroll bars.
  const marks = new WeakMap();
  function onChange(pane, mark, scroll) {
    if (pane && marks.get(pane) !== mark) scroll();
    if (pane) marks.set(pane, mark);
  }
  const top = (element) => element.getBoundingClientRect().top;
  // From its first line, if it is too tall for the pane.
  function showLast(pane, selector) {
    const last = [...pane.querySelectorAll(selector)].at(-1);
    const header = pane.querySelector(":scope > header")?.offsetHeight ?? 0;
    pane.scrollTop = pane.scrollHeight;
    if (last) pane.scrollTop += Math.min(0, top(last) - top(pane) - header - 4);
  }
  function keepInView() {
    const size = (pane) => `${pane?.scrollHeight} ${pane?.clientHeight}`;
    for (const pane of document.querySelectorAll("#trace .ak-side, #trace")) {
      const newest = pane.querySelector(".ak-writing") ? ":not(*)" : ".ak-welcome, .ak-pair, :not(.ak-side) > .ak-card";
      onChange(pane, size(pane), () => showLast(pane, pane.id ? newest : ".ak-card:nth-last-child(2)"));
    }
    const source = part("source"), lit = source?.querySelector(".ak-lit");
    onChange(source, `${lit?.textContent} ${size(source)}`, () => {
      const room = Math.max(0, source.clientHeight - (lit?.offsetHeight ?? 0));
      source.scrollTop = lit ? source.scrollTop + top(lit) - top(source) - room * 0.6 : 0;
    });
    const inside = part("inside"), news = inside?.querySelector(".ak-new");
    onChange(inside, `${inside?.querySelector("b")?.textContent} ${inside?.clientHeight}`, () => {
      inside.scrollTop = 0;
      if (news && top(news) - top(inside) > inside.clientHeight / 2) inside.scrollTop = top(news) - top(inside) - 8;
    });
    // What scrolls must be reachable by keyboard, and Gradio has no option for it.
    for (const pane of document.querySelectorAll("#trace, #source, #variables, #graph, #inside")) pane.tabIndex = 0;
  }
  addEventListener("resize", keepInView);
  let frame;
  new MutationObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(keepInView);
  }).observe(document.documentElement, { childList: true, characterData: true, subtree: true });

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
    if (!action || !part("step")?.offsetParent) return;
    event.preventDefault();
    press(action);
  });
  addEventListener("click", (event) => {
    // A double click must not also decide the next call, which nobody has read.
    if (event.detail > 1 && event.target.closest("#approval button, .ak-careful, #poll button")) return event.stopPropagation();
    const { inspect, side } = event.target.closest("#trace [data-inspect]")?.dataset ?? {};
    if (inspect) press("inspect", [Number(side), Number(inspect)]);
    const student = event.target.closest("#roster [data-project]")?.dataset.project;
    if (student && event.detail < 2) press("project", [Number(student)]);
    const file = event.target.closest("#earlier-classes [data-download]")?.dataset.download;
    if (file && event.detail < 2) download(file);
  }, true);
  addEventListener("input", (event) => {
    const box = event.target.closest("[id^=box-]");
    if (box) press("type", [box.id.slice("box-".length), event.target.value]);
  }, true);
  addEventListener("change", ({ target }) => {
    const file = target.closest("#load") && target.files[0];
    if (!file) return;
    const reader = new FileReader();
    reader.onload = () => press("load", [file.name, reader.result.split(",")[1] ?? ""]);
    if (file.size > target.dataset.mostBytes) press("load", [file.name, null]);
    else reader.readAsDataURL(file);
    target.value = "";
  }, true);
  addEventListener("pagehide", () => navigator.sendBeacon(address("leave")));

  return { press, start, updates, toggle, download };
})();
