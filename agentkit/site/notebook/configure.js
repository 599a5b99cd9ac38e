// Add the settings that differ from tab to tab to JupyterLite's own.
{
  const site = JSON.parse(document.getElementById("agentkit-site").textContent);
  const siteUrl = new URL("../..", location.href);
  const jupyterUrl = new URL("..", location.href);
  const query = new URLSearchParams(location.search);
  const path = query.get("path") ?? query.get("folder") ?? ""; // of a document, or of a file list
  const isChinese = /^zh(\/|$)/.test(path) || navigator.language.startsWith("zh");
  const settings = {
    siteUrl: siteUrl.href,
    runtimeUrl: new URL(site.runtime, jupyterUrl).href,
    courseUrl: new URL(site.course, jupyterUrl).href,
    app: location.pathname.split("/").at(-2), // "notebooks", "edit" or "tree"
    path,
    language: isChinese ? "zh" : "en",
    channel: `agentkit ${crypto.getRandomValues(new Uint32Array(4)).join(" ")}`,
    // Students' work is stored under this name, so it must never change.
    storageName: `agentkit ${siteUrl.pathname}`,
  };
  const kernel = {
    pyodideUrl: new URL("worker.js", document.currentScript.src).href,
    disablePyPIFallback: true,
    loadPyodideOptions: {
      // The kernel would otherwise try to install these.
      packages: ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"],
      agentkit: settings,
    },
  };
  // JupyterLite first collects its settings in this element, and then starts the application.
  const config = document.getElementById("jupyter-config-data");
  new MutationObserver((_, observer) => {
    observer.disconnect();
    const collected = JSON.parse(config.textContent);
    const locale = isChinese ? "zh_CN" : "en";
    collected.settingsOverrides["@jupyterlab/translation-extension:plugin"] = { locale };
    config.textContent = JSON.stringify({
      ...collected,
      contentsStorageName: settings.storageName,
      litePluginSettings: { "@jupyterlite/pyodide-kernel-extension:kernel": kernel },
    });
  }).observe(config, { childList: true });

  // The lessons keep their names when the site is updated, so an old copy must not be used.
  const plainFetch = fetch;
  const mayChange = /\/(files\/|api\/contents\/|jupyter-lite\.json$)/;
  window.fetch = (resource, options) =>
    plainFetch(resource, mayChange.test(resource) ? { ...options, cache: "no-cache" } : options);

  if (location.protocol === "file:") {
    const explain = () => (document.body.innerText = `${site.texts.en.file}\n\n${site.texts.zh.file}`);
    addEventListener("DOMContentLoaded", explain);
  }
  window.agentkitSite = { ...site, ...settings };
}
