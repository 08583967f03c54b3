// A session with a SCORM 1.2 learning management system (LMS), with resends to make delivery reliable.

const PROBE_TIMEOUT_MS = 10_000;
/** Set on the API object, which outlives a reload of this frame. */
const WAS_CONNECTED = Symbol.for("xor-lab connected");

/**
 * Every argument and result is a string, although some systems return a boolean.
 * @typedef {Record<"LMSInitialize" | "LMSFinish" | "LMSCommit" | "LMSGetValue" | "LMSSetValue", (...texts: string[]) => unknown>} ScormApi
 */

/**
 * @typedef {object} CmiEntry
 * @property {string} name the element's name, without the `cmi.` prefix
 * @property {string} value
 * @property {string} interim a different value that is harmless if the LMS keeps it
 * @property {boolean} [isCredit] it is part of the grade, so it is sent twice
 * @property {boolean} [isProgress] it is the progress, for which `interim` is equivalent to `value`
 * @property {boolean} [optional] a system need not have this element
 */

const isSuccess = (/** @type {unknown} */ result) => String(result) === "true";

/**
 * Returns the nearest `API` object in this window or its ancestors, and then in the opener and its ancestors.
 * @returns {ScormApi | null}
 */
function findApi() {
  const windows = new Set([/** @type {Window} */ (window)]);
  for (const candidate of windows) {
    try {
      const api = /** @type {any} */ (candidate).API;
      if (api?.LMSInitialize) return api;
    } catch {
      // A cross-origin window denies access, but one of its ancestors may have the same origin as this page.
    }
    const nextWindow = candidate.parent === candidate ? candidate.opener : candidate.parent;
    if (nextWindow) windows.add(nextWindow);
  }
  return null;
}

/**
 * Probes the LMS server, which hosts the package. Any response for the smallest file shows that it is
 * reachable.
 */
const isServerReachable = () =>
  fetch("imsmanifest.xml", { cache: "no-store", signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) }).then(
    () => true,
    () => false,
  );

/** @param {number} milliseconds */
function formatTimespan(milliseconds) {
  const seconds = Math.round(milliseconds / 1000);
  const parts = [Math.min(9999, Math.floor(seconds / 3600)), Math.floor(seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(part).padStart(2, "0")).join(":");
}

export class Lms {
  /** @returns {Lms | null} null if there is no LMS */
  static connect() {
    const api = findApi();
    return api && isSuccess(api.LMSInitialize("")) ? new Lms(api) : null;
  }

  /** @param {ScormApi} api */
  constructor(api) {
    this.api = api;
    this.isFinished = false;
    /**
     * After a reconnection, Moodle returns the values last set in its page, even if its server does not have
     * them.
     */
    this.isReconnected = WAS_CONNECTED in api;
    Reflect.set(api, WAS_CONNECTED, true);
    /** The values that the server held at launch, by name. Only these are certain. */
    this.readBack = /** @type {Map<string, string>} */ (new Map());
    /** The values whose commit appeared to succeed. A commit whose connection is reset also appears to. */
    this.delivered = /** @type {Map<string, string>} */ (new Map());
    /** The values that were delivered by a resend. */
    this.resent = /** @type {Map<string, string>} */ (new Map());
  }

  /**
   * Returns the value of `name`. Call this only before the first commit, because it records the value in
   * `readBack`.
   * @param {string} name
   */
  get(name) {
    const value = String(this.api.LMSGetValue(`cmi.${name}`) ?? "");
    if (!this.isReconnected) this.readBack.set(name, value.trim());
    return value;
  }

  /** @type {(entries: CmiEntry[]) => boolean} whether the server held their grade and progress at launch */
  wasReadBack = (entries) =>
    entries.every(
      ({ name, value, isCredit, isProgress }) =>
        !(isCredit || isProgress) || this.readBack.get(name) === value,
    );

  /** @type {(entries: CmiEntry[]) => CmiEntry[]} the credit that has been neither read back nor resent */
  findUnconfirmedCredit = (entries) =>
    entries.filter(
      ({ name, value, isCredit }) => isCredit && (this.resent.get(name) ?? this.readBack.get(name)) !== value,
    );

  /**
   * @param {CmiEntry[]} entries
   * @param {"value" | "interim"} valueKey
   * @returns {boolean} whether the LMS reports success
   */
  commit(entries, valueKey = "value") {
    if (this.isFinished) return false; // A save may still be in progress when the page closes.
    try {
      const accepted = entries.map(
        (entry) => isSuccess(this.api.LMSSetValue(`cmi.${entry.name}`, entry[valueKey])) || entry.optional,
      );
      this.api.LMSSetValue("cmi.core.session_time", formatTimespan(performance.now()));
      return isSuccess(this.api.LMSCommit("")) && accepted.every(Boolean);
    } catch (error) {
      console.warn(error); // For example, the LMS window has been closed.
      return false;
    }
  }

  /**
   * Commits the `entries` that are not yet delivered. Moodle sends only changed values, and treats them as
   * sent even if the request fails, so a resend must change each value and then restore it. Moodle also
   * returns "true" when it cannot know the result: when offline, and in a hidden tab, whose requests may
   * arrive in any order.
   * @param {CmiEntry[]} entries
   * @param {boolean} isResend
   * @returns {Promise<boolean>} whether they all appear to have arrived
   */
  async deliver(entries, isResend) {
    const unconfirmed = this.findUnconfirmedCredit(entries);
    const pendingEntries = entries.filter((entry) => {
      const isUndelivered = this.delivered.get(entry.name) !== entry.value;
      if (entry.isCredit) return unconfirmed.includes(entry) && (isResend || isUndelivered);
      return isUndelivered || (isResend && entry.isProgress);
    });
    for (const { name } of pendingEntries) this.delivered.delete(name);
    if (isResend && !document.hidden) this.commit(pendingEntries, "interim");
    if (!this.commit(pendingEntries) || document.hidden || !(await isServerReachable())) return false;
    for (const { name, value } of pendingEntries) {
      this.delivered.set(name, value);
      if (isResend) this.resent.set(name, value);
    }
    return true;
  }

  /**
   * Resends `entries` and ends the session. A closing page's requests may arrive in any order, so only
   * unconfirmed credit gets an interim commit. Progress needs none, because its interim value is equivalent
   * and counts as a change.
   * @param {CmiEntry[]} entries
   */
  finish(entries) {
    const unconfirmed = this.findUnconfirmedCredit(entries);
    if (unconfirmed.length) this.commit(unconfirmed, "interim");
    this.commit(entries.map((entry) => (entry.isProgress ? { ...entry, value: entry.interim } : entry)));
    this.api.LMSFinish("");
    this.isFinished = true;
  }
}
