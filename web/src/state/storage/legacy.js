// Maps the localStorage keys of releases 9ba1e88 and f24371b to the owner and name under which store.js keeps
// them.
import { tryStorageAccess } from "../../lib/tabStorage.js";
import { listLocalStorage } from "./journal.js";

const PREFIX = "xor-lab ";

/** These record no student, so no student inherits them: they belong to the anonymous user. */
const UNSCOPED_NAMES = [
  "progress",
  "lesson file",
  "lesson draft",
  "my code",
  "printout",
  "printout language",
  "published address",
  "sheet id",
];

/** In each pattern, the groups `start` and `end` form the name. */
const SCOPED_PATTERNS = [
  /^(?<start>exercise \S+)(?: (?<owner>.*))?$/s,
  /^(?<start>practice)(?: (?<owner>.*))?(?<end>: \w+)$/s,
  /^(?<start>sheet \S+ \d+) (?<owner>.*)$/s,
];

/**
 * @param {string} suffix The key without PREFIX.
 * @param {string | undefined} sheetId The random id that represents the anonymous user in a sheet's key.
 * @returns {{owner: string, name: string} | null} Null if no release wrote such a key.
 */
function parseKey(suffix, sheetId) {
  if (UNSCOPED_NAMES.includes(suffix)) return { owner: "", name: suffix };
  if (suffix.startsWith("unsent ")) {
    return tryStorageAccess(() => {
      const [path, owner, isBegun] = JSON.parse(suffix.slice("unsent ".length));
      return { owner, name: `${isBegun ? "attempt" : "new attempt"} ${path}` };
    });
  }
  const groups = SCOPED_PATTERNS.map((pattern) => pattern.exec(suffix)).find(Boolean)?.groups;
  if (!groups) return null;
  const { start, owner = "", end = "" } = groups;
  return { owner: owner === sheetId ? "" : owner, name: start + end };
}

/** @returns {{legacyKey: string, owner: string, name: string, value: string}[]} */
export function readLegacyItems() {
  const items = new Map(listLocalStorage());
  const sheetId = items.get(`${PREFIX}sheet id`);
  return [...items].flatMap(([legacyKey, value]) => {
    const parsed = legacyKey.startsWith(PREFIX) && parseKey(legacyKey.slice(PREFIX.length), sheetId);
    return parsed ? [{ legacyKey, value, ...parsed }] : [];
  });
}
