// The current box of a graph stays in view.
(() => {
  const MARGIN = 6; // pixels between what is shown and the edge of its pane

  // Return the shortest move that brings start..end between from and to. The start matters more.
  const distance = (start, end, from, to) => Math.min(start - from - MARGIN, Math.max(0, end - to + MARGIN));

  function showCurrentBoxes(pane) {
    // A graph that is too wide scrolls sideways by itself. Of several boxes, the first matters most.
    for (const box of [...pane.querySelectorAll(".ak-current")].reverse()) {
      const graph = box.closest(".ak-graph");
      const { left, right } = box.getBoundingClientRect();
      const edges = graph.getBoundingClientRect();
      graph.scrollLeft += distance(left, right, edges.left, edges.right);
    }
    const current = pane.querySelector(".ak-current");
    if (current) scrollDownTo(current, pane);
  }

  // Show the box's whole graph, with its heading. If that is too tall, show the part around the box.
  function scrollDownTo(current, pane) {
    const graph = current.closest(".ak-graph");
    const graphTop = (graph.closest(".ak-picture") ?? graph).getBoundingClientRect().top;
    const graphBottom = graph.getBoundingClientRect().bottom;
    const box = current.getBoundingClientRect();
    const paneTop = pane.getBoundingClientRect().top;

    const room = pane.clientHeight - 2 * MARGIN;
    const aroundTheBox = box.top - Math.max(0, room - box.height) / 2;
    const top = Math.max(graphTop, Math.min(aroundTheBox, graphBottom - room));
    const bottom = Math.min(graphBottom, top + room);
    pane.scrollTop += distance(top, bottom, paneTop, paneTop + pane.clientHeight);
  }

  // A pane scrolls only when its graphs or its size have changed, so that a reader can scroll it by hand.
  const lastSeen = new WeakMap();
  function keepInView() {
    for (const pane of document.querySelectorAll("#graph, #tree")) {
      const current = pane.querySelector(".ak-current")?.textContent;
      const state = [pane.clientWidth, pane.clientHeight, pane.scrollHeight, pane.textContent, current].join();
      if (lastSeen.get(pane) !== state) showCurrentBoxes(pane);
      lastSeen.set(pane, state);
      // Projector size, for example, changes these sizes without changing any element.
      for (const element of [pane, ...pane.querySelectorAll(".html-container")]) resizes.observe(element);
    }
  }
  const resizes = new ResizeObserver(keepInView);
  let frame;
  new MutationObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(keepInView);
  }).observe(document.documentElement, { childList: true, characterData: true, subtree: true });
})();
