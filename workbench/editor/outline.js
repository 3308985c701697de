// Where a file's top-level names are defined. It goes by lines, so a syntax error does no harm.
const DEFINITION = /^(?:(?:def|class)\s+(\w+)|(\w+)\s*(?::[^=]+)?=(?!=))/;
const GAP = /^\s*(raise NotImplementedError.*)|^\w[^=(]*= *(\[\]|\{\}|None)\s*$/;

/** Each has its `name`, its first `line`, and the stub's `gap` if that is still there. */
export function definitions(text) {
  const found = [];
  for (const [index, code] of text.split("\n").entries()) {
    const line = index + 1;
    const [, defined, assigned] = DEFINITION.exec(code) ?? [];
    if (defined ?? assigned) found.push({ name: defined ?? assigned, line });
    const [, raised, empty] = GAP.exec(code) ?? [];
    const gap = raised ?? (empty && !isFilled(assigned, text) && empty);
    if (gap && found.length) found.at(-1).gap ??= { line, text: gap };
  }
  return found;
}

export function defines(text, name) {
  return definitions(text).some((each) => each.name === name);
}

/** Whether some line adds to this variable. Then its empty value is only where it starts. */
function isFilled(name, text) {
  return new RegExp(`\\b${name}(\\.\\w+\\(| *\\+=|\\[.*\\] *=[^=])`).test(text);
}
