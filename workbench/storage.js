// One lab's saved work in localStorage. docs/site.md describes the format.
const FORMAT = 1;

/** What is stored cannot be read by this version of the page, so it must be left alone. */
export class Unreadable extends Error {}

/** Any method may also throw the browser's own error, if storage is full or blocked. */
export class Store {
  #seen = null; // The stored text, as this tab last read or wrote it.

  constructor(key) {
    this.key = key;
  }

  /** The saved code, or null if there is none. */
  load() {
    const stored = localStorage.getItem(this.key);
    const source = stored === null ? null : parse(stored).source;
    this.#seen = stored;
    return source;
  }

  /** Saves code. Work that another tab saved unnoticed becomes an earlier version. */
  save(source) {
    const stored = localStorage.getItem(this.key);
    if (stored !== null && stored !== this.#seen) {
      this.setAside(parse(stored).source, "from another tab");
    }
    const record = JSON.stringify({ format: FORMAT, source });
    localStorage.setItem(this.key, record);
    this.#seen = record;
  }

  /** Makes way for new work by turning an unreadable record into an earlier version. */
  rescueUnreadable() {
    const stored = localStorage.getItem(this.key);
    if (stored !== null && !isReadable(stored)) {
      this.setAside(stored, "in an unknown format");
      localStorage.removeItem(this.key);
    }
  }

  setAside(source, reason) {
    if (this.earlier().some((version) => version.source === source)) return;
    const date = new Date().toISOString();
    const key = `${this.key}:earlier:${date}:${Math.random().toString(36).slice(2)}`;
    localStorage.setItem(key, JSON.stringify({ format: FORMAT, source, date, reason }));
  }

  /** The versions that were set aside, newest first. */
  earlier() {
    return Object.entries(localStorage)
      .filter(([key, stored]) => key.startsWith(`${this.key}:earlier:`) && isReadable(stored))
      .sort()
      .reverse()
      .map(([key, stored]) => ({ ...parse(stored), remove: () => localStorage.removeItem(key) }));
  }
}

function isReadable(stored) {
  try {
    const record = JSON.parse(stored);
    return record.format === FORMAT && typeof record.source === "string";
  } catch {
    return false;
  }
}

function parse(stored) {
  if (!isReadable(stored)) throw new Unreadable();
  return JSON.parse(stored);
}
