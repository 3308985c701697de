// Fetching one of Python's files. Whatever goes wrong becomes an error that a student can read.
const PATIENCE = 60; // Seconds without a byte, before a download is given up.

/** Fetches the file `name` from beside this script, and gives what `open` makes of its Blob. */
export async function download(name, open) {
  const stalled = new AbortController();
  // Counting ticks, not reading the clock, keeps a sleeping laptop from looking like a stall.
  let silence = 0;
  const watchdog = setInterval(() => ++silence > PATIENCE && stalled.abort(), 1000);
  const fail = (cause) => {
    throw new Error(`${name} ${stalled.signal.aborted ? "took too long to arrive" : cause}`);
  };
  const pieces = [];
  try {
    // Ask the server every time. A cached file could be of another release than the rest, and a
    // cached grader would give the scores of older suites.
    const options = { cache: "no-cache", signal: stalled.signal };
    const url = new URL(name, import.meta.url);
    const response = await fetch(url, options).catch(() => fail("could not be reached"));
    if (response.status === 404) fail("is missing from the site: status 404");
    if (!response.ok) fail(`was refused by the server: status ${response.status}`);
    const reader = response.body.getReader();
    for (;;) {
      const { done, value } = await reader.read().catch(() => fail("was cut off on its way"));
      if (done) break;
      pieces.push(value);
      silence = 0;
    }
  } finally {
    clearInterval(watchdog);
  }
  const file = new Blob(pieces);
  // A network's log-in page, or a host's answer to every address that it does not know.
  if (/^\s*</.test(await file.slice(0, 200).text())) fail("came as a web page instead");
  return open(file).catch((error) =>
    fail(`is incomplete, or this browser cannot read it: ${error.message}`),
  );
}
