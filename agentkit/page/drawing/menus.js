// The browser's half of menus.py. The mark of an open menu is on Gradio's block around it,
// so the menu stays open if the server draws its contents again.
(() => {
  const MARGIN = 6; // pixels between a menu and its button, or the edge of the window
  const openBlock = () => document.querySelector("[data-menu-open]");

  function open(block) {
    const opener = block.querySelector(".ak-opener");
    block.toggleAttribute("data-menu-open", true);
    opener.ariaExpanded = "true";
    place(block, opener.getBoundingClientRect());
    block.querySelector(".ak-menu [aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }
  function close(block) {
    const opener = block.querySelector(".ak-opener");
    if (opener && block.contains(document.activeElement)) opener.focus();
    if (opener) opener.ariaExpanded = "false";
    block.removeAttribute("data-menu-open");
  }

  // Put the menu under its button, or above it if there is more room there, as on a phone.
  function place(block, button) {
    const below = innerHeight - button.bottom;
    const isAbove = button.top > below;
    const set = (name, value) => block.style.setProperty(`--ak-menu-${name}`, value);
    set("top", isAbove ? "auto" : `${button.bottom + MARGIN}px`);
    set("bottom", isAbove ? `${innerHeight - button.top + MARGIN}px` : "auto");
    set("height", `${Math.max(button.top, below) - 2 * MARGIN}px`);
    const width = block.querySelector(".ak-menu").offsetWidth;
    const left = button.left < innerWidth / 2 ? button.left : button.right - width;
    set("left", `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`);
  }

  addEventListener("click", (event) => {
    const isChoice = event.target.closest(".ak-menu button");
    // The second half of a double tap lands on the shield that taps.js puts up.
    if (!isChoice && event.target.closest(".ak-menu, .ak-shield")) return;
    const wasOpen = openBlock();
    const block = event.target.closest(".ak-opener")?.closest(".block");
    if (wasOpen) close(wasOpen);
    if (block && block !== wasOpen) open(block);
  }, true);

  addEventListener("keydown", (event) => {
    const block = openBlock();
    if (!block) return;
    event.stopImmediatePropagation(); // while a menu is open, keys do not move the run
    if (event.key === "Escape") close(block);
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!move) return;
    event.preventDefault();
    const items = [...block.querySelectorAll(".ak-menu button")];
    const index = items.indexOf(document.activeElement);
    const first = block.querySelector(".ak-menu [aria-current=true]") ?? items[0];
    (index < 0 ? first : items.at((index + move) % items.length))?.focus();
  }, true);

  addEventListener("focusin", ({ target }) => {
    const block = openBlock();
    if (block && !block.contains(target)) close(block);
  });
  addEventListener("resize", () => {
    const block = openBlock();
    if (block) open(block); // this places it again
  });
})();
