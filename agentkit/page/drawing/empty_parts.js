// Mark each block whose HTML is empty, so that panes.css can hide it and close the gap.
// A rule with :has(:empty) would be shorter, but Chromium sometimes keeps such a block hidden
// after it has been filled again.
new MutationObserver(() => {
  for (const html of document.querySelectorAll("#panes .html-container > div")) {
    html.closest(".block").toggleAttribute("data-empty", html.matches(":empty"));
  }
}).observe(document.documentElement, { childList: true, characterData: true, subtree: true });
