// Small helpers for the document.

export const byId = (id) => document.getElementById(id);

export const fromTemplate = (id) => byId(id).content.firstElementChild.cloneNode(true);

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const button = (textContent, onclick) => element("button", { textContent, onclick });

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let noticeTimer;

export function notify(words) {
  byId("notice").textContent = words;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").textContent = ""), 10_000);
}
