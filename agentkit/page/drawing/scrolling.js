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

  // Scroll to the end. If the last match is too tall for the pane, show it from its first line.
  function scrollToLast(pane, selector) {
    const last = [...pane.querySelectorAll(selector)].at(-1);
    const header = pane.querySelector(":scope > header")?.offsetHeight ?? 0;
    pane.scrollTop = pane.scrollHeight;
    if (last) pane.scrollTop += Math.min(0, top(last) - top(pane) - header - 4);
  }
  function newestCardSelector(pane) {
    if (pane.id !== "trace") return ".ak-card:nth-last-child(2)"; // one of two runs side by side
    if (pane.querySelector(".ak-writing")) return ":not(*)"; // nothing, so follow the text to its end
    return ".ak-welcome, .ak-pair, :not(.ak-side) > .ak-card";
  }
  function keepInView() {
    for (const pane of document.querySelectorAll("#trace .ak-side, #trace")) {
      whenChanged(pane, size(pane), () => scrollToLast(pane, newestCardSelector(pane)));
    }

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
  let frame;
  new MutationObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(keepInView);
  }).observe(document.documentElement, { childList: true, characterData: true, subtree: true });
})();
