// Starts Pyodide with the trimmed standard library. The worker, the build and the tests all use this module.
import { loadPyodide } from "pyodide";

const LIBRARY_PATH = "/lib/python3.14";
const EMPTY_ZIP = new Uint8Array([0x50, 0x4b, 5, 6, ...Array(18).fill(0)]);

/** Pyodide requires URLs even for files that it receives in memory. Nothing is requested from this one. */
export const PLACEHOLDER_URL = "https://runtime.invalid/";

/** @typedef {import("pyodide").PyodideAPI} Python */

/**
 * Write `bytes` to `path`, creating its directory if necessary. The file system takes ownership of `bytes`.
 * @param {Python["FS"]} fileSystem
 * @param {string} path
 * @param {Uint8Array} bytes
 * @param {Set<string>} createdDirectories The directories that are known to exist. This function adds to it.
 */
export function writeFile(fileSystem, path, bytes, createdDirectories = new Set()) {
  const parent = path.slice(0, path.lastIndexOf("/"));
  if (!createdDirectories.has(parent)) fileSystem.mkdirTree(parent);
  createdDirectories.add(parent);
  fileSystem.writeFile(path, bytes, { canOwn: true });
}

/**
 * Unpack an archive from `pack_files` in build/runtime.py into LIBRARY_PATH.
 * @param {Python["FS"]} fileSystem
 * @param {Uint8Array} archive
 */
function unpackArchive(fileSystem, archive) {
  const createdDirectories = new Set();
  let start = archive.indexOf("\n".charCodeAt(0)) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(archive.subarray(0, start)))) {
    writeFile(
      fileSystem,
      `${LIBRARY_PATH}/${name}`,
      archive.subarray(start, start + size),
      createdDirectories,
    );
    start += size;
  }
}

/**
 * Start an interpreter with the archive `stdlib` as its standard library. This replaces the global `fetch`.
 * @param {import("pyodide").PyodideConfig["createPyodideModule"]} createPyodideModule
 * @param {string} indexURL The directory that contains pyodide.asm.wasm.
 * @param {Uint8Array} stdlib
 * @param {Record<string, string>} [environment]
 */
export function bootPython(createPyodideModule, indexURL, stdlib, environment) {
  // Pyodide fetches a zipped library. This one is plain files, which import faster, so it receives an empty
  // zip.
  globalThis.fetch = async () => new Response(EMPTY_ZIP);
  return loadPyodide({
    indexURL,
    createPyodideModule,
    stdLibURL: PLACEHOLDER_URL,
    env: { ...environment, PYTHONPATH: LIBRARY_PATH },
    lockFileContents: JSON.stringify({ info: { abi_version: "2026_0" }, packages: {} }),
    fsInit: async (fileSystem) => unpackArchive(fileSystem, stdlib),
  });
}

/**
 * @param {Python} python
 * @param {Uint8Array} archive
 */
export function installPackages(python, archive) {
  unpackArchive(python.FS, archive);
}

/**
 * Call `onTick` every `intervalMs` while Python code is running, when no timer can fire. The interpreter
 * polls its interrupt buffer, so this installs a buffer with a getter.
 * @param {Python} python
 * @param {number} intervalMs
 * @param {() => void} onTick
 */
export function setBusyInterval(python, intervalMs, onTick) {
  let lastTickTime = Date.now();
  const buffer = {
    get 0() {
      if (Math.abs(Date.now() - lastTickTime) >= intervalMs) {
        lastTickTime = Date.now();
        onTick();
      }
      return 0;
    },
    set 0(_signal) {},
  };
  python.setInterruptBuffer(/** @type {Int32Array} */ (/** @type {unknown} */ (buffer)));
}

/**
 * Make an allocation beyond `maxBytes` raise MemoryError, and limit file writes to a quarter of that. This
 * also discards the standard output and error streams, and closes the standard input.
 * @param {Python} python
 * @param {number} maxBytes
 */
export function limitMemory(python, maxBytes) {
  const PAGE_BYTES = 65_536;
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * PAGE_BYTES > maxBytes) throw new RangeError("Out of memory");
    return grow.call(this, pages);
  };

  // Files are stored outside the WebAssembly memory, so they need their own limit.
  const { FS, ERRNO_CODES } = python;
  const { write } = FS;
  let writtenBytes = 0;
  /** @type {(stream: unknown, buffer: unknown, offset: number, length: number, ...rest: unknown[]) => number} */
  const writeWithQuota = (stream, buffer, offset, length, ...rest) => {
    writtenBytes += length;
    if (writtenBytes > maxBytes / 4) throw new FS.ErrnoError(ERRNO_CODES.ENOSPC);
    return write(stream, buffer, offset, length, ...rest);
  };
  FS.write = writeWithQuota;
  const nullWriter = { write: (/** @type {Uint8Array} */ text) => text.length };
  python.setStdout(nullWriter);
  python.setStderr(nullWriter);
  python.setStdin({ stdin: () => null });
}
