// One lab's saved work in localStorage. docs/site.md describes the format.
const FORMAT = 1;
const MOST = { check: 15, deletion: 10, replaced: 10 }; // Earlier versions of each kind.
const MOST_CHARACTERS = 400_000; // In all of them. A browser gives a whole site about 5,000,000.

/** What is stored cannot be read by this version of the page, so it must be left alone. */
export class Unreadable extends Error {}

/** Any method may also throw the browser's own error, if storage is full or blocked. */
export class Store {
  #seen = null; // The stored text, as this tab last read or wrote it.

  constructor(key, onSetAside) {
    this.key = key;
    this.onSetAside = onSetAside;
  }

  /** Whether this tab has read or saved any code. */
  get isUsed() {
    return this.#seen !== null;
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
      this.setAside(parse(stored).source, { reason: "from another tab" });
    }
    const record = JSON.stringify({ format: FORMAT, source });
    localStorage.setItem(this.key, record);
    this.#seen = record;
  }

  /** Makes way for new work by turning an unreadable record into an earlier version. */
  rescueUnreadable() {
    const stored = localStorage.getItem(this.key);
    if (stored !== null && !isReadable(stored)) {
      this.setAside(stored, { reason: "in an unknown format", kind: null });
      localStorage.removeItem(this.key);
    }
  }

  /** `about` has a `reason`, and may have a `kind`, a `score` and a `max_score`. */
  setAside(source, about) {
    const twin = this.earlier().find((version) => version.source === source);
    if (twin && !twin.kind) return;
    const { score, max_score } = twin ?? {};
    const date = new Date().toISOString();
    const key = `${this.key}:earlier:${date}:${Math.random().toString(36).slice(2)}`;
    const record = { format: FORMAT, source, date, kind: "replaced", score, max_score, ...about };
    localStorage.setItem(key, JSON.stringify(record));
    twin?.remove();
    this.#prune();
    this.onSetAside();
  }

  /** The oldest go, but never the newest, the longest, the best, or one without a kind. */
  #prune() {
    const versions = this.earlier().filter(({ kind }) => kind in MOST);
    const top = (size) => versions.reduce((a, b) => (size(b) > size(a) ? b : a), versions[0]);
    const safe = [versions[0], top((each) => each.source.length), top((each) => each.score ?? -1)];
    const room = { ...MOST };
    let characters = 0;
    for (const version of versions) {
      const fits =
        room[version.kind]-- > 0 && characters + version.source.length <= MOST_CHARACTERS;
      if (fits || safe.includes(version)) characters += version.source.length;
      else version.remove();
    }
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
