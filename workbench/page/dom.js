/** An element. Strings among the children become text, never markup; empty ones are left out. */
export function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export function button(label, onclick) {
  return element("button", { type: "button", onclick }, label);
}

export function download(filename, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/x-python" }));
  element("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
