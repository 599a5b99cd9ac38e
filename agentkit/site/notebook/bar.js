// The bar above every JupyterLite page: the way back, buttons, and notices.
const site = window.agentkitSite;
const { language } = site;
export const texts = site.texts[language];

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const home = element("a", { href: site.siteUrl + site.frontPages[language] }, `← ${texts.lessons}`);
const isFileList = site.app === "tree";
const folder = site.path.split("/").slice(0, -1).join("/");
const fileList = `${site.siteUrl}${site.fileList}?folder=${encodeURIComponent(folder)}`;
const files = element("a", { href: fileList, target: "_blank", hidden: isFileList }, texts.files);
const buttons = element("span", { className: "ak-buttons" });
const status = element("span", { id: "ak-status", role: "status" });
const row = element("div", {}, home, files, buttons, status);
const bar = element("header", { id: "ak-bar", lang: language }, row);
document.body.prepend(bar);

// Jupyter lays its page out by script, below the room that this variable leaves for the bar.
new ResizeObserver(() => {
  document.body.style.setProperty("--ak-bar-height", `${bar.offsetHeight}px`);
  dispatchEvent(new Event("resize"));
}).observe(bar);

export function addButton(label, onclick, parent = buttons) {
  return parent.appendChild(element("button", { onclick }, label));
}

export function showStatus(text) {
  status.textContent = text;
}

export function addNotice(text) {
  const notice = element("div", { className: "ak-notice", role: "alert" }, element("span", {}, text));
  const close = addButton("×", () => notice.remove(), notice);
  Object.assign(close, { className: "ak-close", ariaLabel: texts.close });
  return bar.appendChild(notice);
}
