// A double tap counts once. Its second half would hit whatever had appeared under the finger,
// so a small invisible shield covers that spot for a moment. Step and Back count every tap.
(() => {
  const DOUBLE_TAP_MILLISECONDS = 500;
  const CONTROLS = "button:not(#step, #back), [role=option], [role=menuitem], label:has([type=radio], [type=checkbox])";
  let tap; // the pointerdown event with which the present tap began
  addEventListener("pointerdown", (event) => (tap = event), true);
  addEventListener("mouseup", (event) => { // a browser sends this after a touch too
    if (!tap?.target.closest(`${CONTROLS}, .ak-shield`)) return;
    const radius = tap.pointerType === "touch" ? 32 : 10;
    const shield = document.createElement("div");
    shield.className = "ak-shield";
    shield.style = `position: fixed; z-index: 9999; touch-action: none; width: ${2 * radius}px;
      height: ${2 * radius}px; left: ${event.clientX - radius}px; top: ${event.clientY - radius}px`;
    shield.onmousedown = (second) => second.preventDefault(); // the focus stays where it is
    document.body.append(shield);
    setTimeout(() => shield.remove(), DOUBLE_TAP_MILLISECONDS);
  }, true);

  // The same goes for Enter or the space bar, pressed twice or held down on a button.
  let keyPress = { target: null, timeStamp: 0 };
  addEventListener("click", (event) => {
    if (event.detail > 0 || !event.target.matches("button:not(#step, #back)")) return;
    const isSoon = event.timeStamp - keyPress.timeStamp < DOUBLE_TAP_MILLISECONDS;
    if (isSoon && event.target === keyPress.target) event.stopImmediatePropagation();
    keyPress = { target: event.target, timeStamp: event.timeStamp };
  }, true);
})();
