// If a host gives no rule for caching, a browser may show its old copy of a page for days.
// So ask the host whether this page has changed, and if it has, load it again.
if (location.protocol !== "file:" && performance.getEntriesByType("navigation")[0]?.type !== "reload") {
  fetch(location.href, { cache: "no-cache" }).then(({ headers }) => {
    const changed = Date.parse(headers.get("Last-Modified"));
    if (changed > Date.parse(document.lastModified)) location.reload();
  }, () => {});
}
