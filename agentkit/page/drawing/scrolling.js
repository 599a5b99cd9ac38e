// The newest card and the lit line stay in view.
(() => {
  const byId = (id) => document.getElementById(id);

  // A pane scrolls only when its contents have changed, so that a reader can scroll it by hand.
  const lastContents = new WeakMap();
  function whenChanged(pane, contents, scroll) {
    if (!pane) return;
    if (lastContents.get(pane) !== contents) scroll();
    lastContents.set(pane, contents);
  }
  const top = (element) => element.getBoundingClientRect().top;
  const size = (pane) => `${pane?.scrollHeight} ${pane?.clientHeight}`;

  // Scroll to the end. If an element would then begin above the pane, show it from its first line.
  function scrollToEndOr(pane, element) {
    pane.scrollTop = pane.scrollHeight;
    if (element) pane.scrollTop += Math.min(0, top(element) - top(pane) - 4);
  }
  function scrollToStartOr(pane, element) {
    pane.scrollTop = element ? pane.scrollTop + top(element) - top(pane) - 4 : 0;
  }
  const lastIn = (pane, selector) => [...pane.querySelectorAll(selector)].at(-1);

  function followOneRun(trace) {
    const isWriting = trace.querySelector(".ak-writing"); // then follow the text to its end
    scrollToEndOr(trace, isWriting ? null : lastIn(trace, ".ak-welcome, .ak-card"));
  }
  // pairs.py counts which of a column's later cards is the current one. 0 is the parting card.
  function followColumn(side) {
    const later = side.querySelector(".ak-later");
    const card = later.querySelectorAll(".ak-card")[side.dataset.current - 1];
    if (later.querySelector(".ak-writing")) scrollToEndOr(later, null);
    else if (card) scrollToEndOr(later, card);
    else later.scrollTop = 0;
  }
  function keepInView() {
    const trace = byId("trace");
    const sides = document.querySelectorAll("#trace .ak-side");
    const wholeRun = trace?.querySelector("[data-whole-run]"); // from a file, and not yet stepped
    whenChanged(trace, wholeRun?.dataset.wholeRun ?? `${size(trace)} ${sides.length}`, () => {
      if (wholeRun) scrollToStartOr(trace, trace.querySelector(".ak-card:has(.ak-marked)"));
      else if (sides.length) trace.scrollTop = trace.scrollHeight;
      else followOneRun(trace);
    });
    const mark = trace?.querySelector(".ak-marked button"); // on a phone, the form makes the trace shorter
    whenChanged(byId("marked-step"), `${mark?.dataset.values} ${trace?.clientHeight}`, () => {
      if (byId("marked-step").offsetParent) mark?.closest(".ak-card").scrollIntoView({ block: "nearest" });
    });
    const currentRun = document.querySelector("#run-list [aria-current=true]");
    whenChanged(byId("run-list"), `${currentRun?.dataset.values} ${byId("run-list")?.clientHeight > 0}`, () =>
      currentRun?.scrollIntoView({ block: "nearest" }),
    );
    for (const side of sides) {
      whenChanged(side, `${size(side.querySelector(".ak-later"))} ${side.dataset.current}`, () => followColumn(side));
    }

    const studentRun = byId("student-run"); // the Class drawer scrolls it, under a fixed header
    whenChanged(studentRun, size(studentRun), () => (byId("class").scrollTop = byId("class").scrollHeight));

    const source = byId("source");
    const litLine = source?.querySelector(".ak-lit");
    whenChanged(source, `${litLine?.textContent} ${size(source)}`, () => {
      const spareHeight = Math.max(0, source.clientHeight - (litLine?.offsetHeight ?? 0));
      source.scrollTop = litLine ? source.scrollTop + top(litLine) - top(source) - spareHeight * 0.6 : 0;
    });

    const inside = byId("inside");
    const newMessage = inside?.querySelector(".ak-new");
    whenChanged(inside, `${inside?.querySelector("b")?.textContent} ${inside?.clientHeight}`, () => {
      inside.scrollTop = 0;
      const distance = newMessage ? top(newMessage) - top(inside) : 0;
      if (distance > inside.clientHeight / 2) inside.scrollTop = distance - 8;
    });

    // What scrolls must be reachable by keyboard, and Gradio has no option for that.
    for (const pane of document.querySelectorAll("#trace, #source, #variables, #graph, #inside")) pane.tabIndex = 0;
  }
  addEventListener("resize", keepInView);
  document.fonts.addEventListener("loadingdone", keepInView);
  let frame;
  new MutationObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(keepInView);
  }).observe(document.documentElement, { childList: true, characterData: true, subtree: true });
})();
