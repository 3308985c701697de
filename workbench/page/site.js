// Where this site is, which keeps two courses on one host apart in the browser's storage.
const opener = document.querySelector("script[src*='workbench/open.js']");

export function storageKey(name) {
  return `gamelabs:${new URL("../..", opener.src).pathname}:${name}`;
}
