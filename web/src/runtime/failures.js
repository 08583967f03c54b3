// Messages for a site file that failed to load. Each states what was observed.

/** @param {string} path */
export const describeUnreachableFile = (path) =>
  `The file ${path} could not be reached. Check your connection.`;

/** @param {string} path */
export const describeDamagedFile = (path) =>
  `The file ${path} is cut off or damaged. If that happens again, the site's owner should upload it again.`;

/**
 * @param {string} path
 * @param {number} status the HTTP status of a response that had no usable body
 */
export function describeHttpStatus(path, status) {
  if (status === 404 || status === 410)
    return `The file ${path} is missing from the site (HTTP ${status}). Its owner should upload the whole folder again.`;
  if (status === 401 || status === 403 || status === 407)
    return `Access to the file ${path} was denied (HTTP ${status}). Log in to the site again, or ask its owner for access.`;
  if (status === 408 || status === 429 || status === 503)
    return `The server is busy or unavailable, and did not send the file ${path} (HTTP ${status}). Try again in a moment.`;
  if (status >= 500)
    return `The server reported an error for the file ${path} (HTTP ${status}). Try again, and tell the site's owner if it persists.`;
  return `The server did not send the file ${path} (HTTP ${status}). Tell the site's owner if it persists.`;
}
