// The entry point of the worker that runs Python. It fetches nothing, because the page sends it the runtime
// as bytes.
import { expose } from "comlink";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import {
  bootPython,
  installPackages,
  limitMemory,
  PLACEHOLDER_URL,
  setBusyInterval,
  writeFile,
} from "./python.js";

/** @type {import("./python.js").Python} */
let python;
/** @type {(...request: string[]) => string} */
let handleRequest;

const CHECKER_SOURCE = `
import gc, json, numpy.random
from importlib.util import find_spec
from xorcore.checking import check_source
from xorcore.checking.exercise import check_exercise
# "from numpy import *" would ask for the subpackages that were trimmed away.
numpy.__all__ = [name for name in numpy.__all__ if name in vars(numpy) or find_spec(f"numpy.{name}")]
gc.freeze(); gc.enable()
lambda source, exercise=None: json.dumps(
    (check_exercise(exercise, source) if exercise else check_source(source)).as_json()
)`;

const worker = {
  /**
   * @param {ArrayBuffer} interpreter
   * @param {ArrayBuffer} stdlib
   */
  async boot(interpreter, stdlib) {
    const module = await WebAssembly.compile(interpreter);
    python = await new Promise((resolve, reject) => {
      // Pyodide ignores an instantiation failure and then hangs, so this replacement reports it.
      WebAssembly.instantiateStreaming = (_response, imports) => {
        const instancePromise = WebAssembly.instantiate(module, imports);
        instancePromise.catch(reject);
        return instancePromise.then((instance) => ({ instance, module }));
      };
      bootPython(createPyodideModule, PLACEHOLDER_URL, new Uint8Array(stdlib)).then(resolve, reject);
    });
  },

  /** @param {ArrayBuffer[]} archives */
  install(...archives) {
    for (const archive of archives) installPackages(python, new Uint8Array(archive));
  },

  /** Make `call` handle the page's RPC requests. */
  openSession() {
    handleRequest = python.pyimport("xorcore.rpc").create_handler();
    python.runPython("import gc; gc.freeze(); gc.enable()");
    setBusyInterval(python, 1000, () => postMessage("heartbeat"));
  },

  /**
   * Make `call` check a program. Only a sandboxed worker receives this call.
   * @param {number} maxMemoryBytes The limit on Python's memory.
   */
  openChecker(maxMemoryBytes) {
    handleRequest = python.runPython(CHECKER_SOURCE);
    limitMemory(python, maxMemoryBytes);
  },

  /**
   * @param {string} path
   * @param {ArrayBuffer} bytes
   */
  writeFile(path, bytes) {
    writeFile(python.FS, path, new Uint8Array(bytes));
  },

  /** @param {string} path */
  readFile: (path) => new Blob([/** @type {Uint8Array<ArrayBuffer>} */ (python.FS.readFile(path))]),

  ping() {},

  /** @param {string[]} request */
  call(...request) {
    try {
      return handleRequest(...request);
    } catch (error) {
      // The interpreter survives only Python exceptions. Any other error is reported to the page as a crash.
      if (/** @type {Error} */ (error).name !== "PythonError") reportError(error);
      throw error;
    }
  },
};

/** @typedef {typeof worker} PythonWorker */

expose(worker);
postMessage("listening");
