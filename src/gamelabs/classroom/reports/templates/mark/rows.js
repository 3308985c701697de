// Rows of an adjustments sheet: their points, their CSV, and whether two lists of them agree.

const COLUMNS = ["student", "lab", "points", "comment", "line", "criterion", "version"];
const MAX_POINTS = 10000;

export const hasPoints = (row) => row.points !== "";
export const isFilled = (row) => hasPoints(row) || row.comment.trim() !== "";
export const rounded = (points) => Math.round(points * 100) / 100;
export const sumPoints = (rows) =>
  rounded(rows.reduce((sum, row) => sum + parsePoints(row.points), 0));

/** Returns the value of text such as -1.5 or 2,5, or else NaN. */
export function parsePoints(text) {
  const plain = text.normalize("NFKC").replace(",", ".").replace("−", "-");
  const isNumber = /^[-+]?(\d+\.?|\d*\.\d\d?)$/.test(plain);
  return isNumber && Math.abs(plain) <= MAX_POINTS ? Number(plain) : Number.NaN;
}

/** Returns the text such that no spreadsheet takes it for a formula. */
const inert = (text) => text.replace(/^(?=[\s"]*[-=+@＝＋－＠])/, "'");
const quoted = (text) => (/[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

function csvLine(row) {
  const cells = [
    inert(row.student),
    row.lab,
    hasPoints(row) ? String(parsePoints(row.points)) : "",
    inert(row.comment.trim()),
    String(row.line ?? ""),
    inert(row.criterion),
    row.version,
  ];
  return cells.map(quoted).join(",");
}

export function toCsv(rows) {
  const lines = [COLUMNS.join(","), ...rows.filter(isFilled).map(csvLine)];
  return `\ufeff${lines.join("\r\n")}\r\n`;
}

/** Returns a short hash of what the rows say, in whatever order. */
export function hashRows(rows) {
  const text = rows.filter(isFilled).map(csvLine).sort().join("\n");
  let first = 1;
  let second = 1;
  for (let index = 0; index < text.length; index++) {
    first = (first * 65599 + text.charCodeAt(index)) % 2147483647;
    second = (second * 92821 + text.charCodeAt(index)) % 2147483629;
  }
  return `${first.toString(36)}-${second.toString(36)}`;
}
