// Building elements. A string always becomes text, and never markup.

export const byId = (id) => document.getElementById(id);

/** Returns a new element. Children that are empty or false are left out. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const button = (text, onclick) => element("button", { type: "button", onclick }, text);

/** Returns text that cannot reorder its neighbours, if it runs from right to left. */
export const isolated = (text) => element("bdi", {}, text);
