// How far a line is indented. It goes by the lines above, and not by a parse of the file, because
// a beginner's file often has no parse: one missing colon must not send the next lines astray.
import { indentService } from "@codemirror/language";

const STEP = 4;
const LOOK_BACK = 200; // Lines.
const HEADER = /^(if|elif|else|for|while|def|class|try|except|finally|with)\b/;
const LEAVES = /^(return|raise|break|continue)\b/;
const TEXT_OR_COMMENT = /"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|#.*/g;
const FOLLOWS = {
  else: /^(if|elif|except)\b/,
  elif: /^(if|elif)\b/,
  except: /^(try|except)\b/,
  finally: /^(try|except|else)\b/,
};

export const indentation = indentService.of((context, position) => {
  const { doc } = context.state;
  const line = doc.lineAt(position);
  const first = Math.max(1, line.number - LOOK_BACK);
  const above = [...doc.iterLines(first, line.number)];
  if (context.simulatedBreak === null) return realigned(above.map(read), read(line.text));
  return afterEnter([...above, line.text.slice(0, position - line.from)].map(read));
});

/** A line's indentation, its code without strings and comments, and how many brackets it opens. */
function read(text) {
  const code = text.replace(TEXT_OR_COMMENT, (found) => (found[0] === "#" ? "" : "_")).trim();
  const count = (brackets) => code.match(brackets)?.length ?? 0;
  const indent = /^\s*/.exec(text)[0].replaceAll("\t", " ".repeat(STEP)).length;
  return { indent, code, opens: count(/[([{]/g) - count(/[)\]}]/g) };
}

function afterEnter(lines) {
  const last = lines.at(-1);
  if (last.opens > 0) return last.indent + STEP;
  const { indent, code } = startOf(lines);
  const lacksColon = HEADER.test(code) && !last.code.replace(/[([{].*[)\]}]/, "").includes(":");
  if (last.code.endsWith(":") || lacksColon) return indent + STEP;
  return LEAVES.test(code) && indent > STEP ? indent - STEP : indent;
}

/** The line that opens the brackets which the last one closes, or else the last one itself. */
function startOf(lines) {
  let open = 0;
  for (const line of [...lines].reverse()) {
    open += line.opens;
    if (open >= 0) return line;
  }
  return lines.at(-1);
}

/** For a line that has just turned out to be an `else`, a closing bracket or the like. */
function realigned(above, line) {
  if (/^[)\]}]/.test(line.code)) return startOf([...above, line]).indent;
  const opener = FOLLOWS[/^\w*/.exec(line.code)[0]];
  let deepest = line.indent;
  for (const { indent, code } of opener instanceof RegExp ? above.reverse() : []) {
    if (!code || indent > deepest || /^[)\]}]/.test(code)) continue;
    const isLoopsOwn = indent === line.indent && /^(for|while)\b/.test(code);
    if (opener.test(code) || isLoopsOwn) return indent;
    deepest = indent - 1;
  }
  return line.indent;
}
