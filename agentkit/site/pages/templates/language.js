// Send a reader who arrives at the English front page to the Chinese one, if they prefer Chinese.
{
  const KEY = "agentkit-language";
  const link = document.querySelector("a[hreflang]");
  const site = new URL(".", location).href;
  let preferred = navigator.language;
  try {
    preferred = localStorage.getItem(KEY) ?? preferred;
    link.addEventListener("click", () => localStorage.setItem(KEY, link.hreflang));
  } catch {
    // This browser stores nothing, so a choice lasts only while the reader stays on the site.
  }
  const isArriving = !document.referrer.startsWith(site);
  const isGoingBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  if (isArriving && !isGoingBack && link.hreflang === "zh" && preferred.startsWith("zh")) {
    location.replace(link.href + location.hash);
  }
}
