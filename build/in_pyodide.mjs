// Run a Python script of this checkout in Pyodide, under Node. See run_in_pyodide in runtime.py.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import createPyodideModule from "../web/node_modules/pyodide/pyodide.asm.mjs";
import { loadPyodide } from "../web/node_modules/pyodide/pyodide.mjs";
import { bootPython, installPackages } from "../web/src/runtime/python.js";

// By default Node prints the source line that threw, and Pyodide's minified line is a megabyte long.
process.on("uncaughtException", (error) => {
  console.error(error.message);
  process.exit(1);
});

const { argv, assets, env } = JSON.parse(process.argv[2]);
const interpreterDirectory = fileURLToPath(new URL("../web/node_modules/pyodide", import.meta.url));

async function bootTrimmed() {
  const [stdlib, ...packages] = assets.map((path) => new Uint8Array(gunzipSync(readFileSync(path))));
  const python = await bootPython(createPyodideModule, interpreterDirectory, stdlib, env);
  for (const archive of packages) installPackages(python, archive);
  return python;
}

const python = await (assets.length ? bootTrimmed() : loadPyodide({ indexURL: interpreterDirectory, env }));
python.mountNodeFS("/checkout", fileURLToPath(new URL("..", import.meta.url)));
python.FS.chdir("/checkout");

python.runPython(`
import os, sys
sys.argv = ${JSON.stringify(argv)}
sys.dont_write_bytecode = True
sys.path[0] = os.path.abspath(os.path.dirname(sys.argv[0]))
with open(sys.argv[0], "rb") as script:
    exec(compile(script.read(), sys.argv[0], "exec"))
`);
