// Compares training speed under Pyodide with brain.js, in one process, and prints JSON for engine.py.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { gunzipSync } from "node:zlib";
import createPyodideModule from "../../web/node_modules/pyodide/pyodide.asm.mjs";
import { bootPython, installPackages } from "../../web/src/runtime/python.js";

const ROUNDS = 5;
const { brain, interpreter, assets } = JSON.parse(process.argv[2]);
const { default: NeuralNetwork } = createRequire(`${brain}/`)("brain.js/dist/neural-network");
const [stdlib, ...packages] = assets.map((path) => new Uint8Array(gunzipSync(readFileSync(path))));
const python = await bootPython(createPyodideModule, interpreter, stdlib);
for (const archive of packages) installPackages(python, archive);
python.runPython(readFileSync(new URL("workloads.py", import.meta.url), "utf8"));

const XOR = [0, 1, 2, 3].map((row) => ({ input: [row >> 1, row & 1], output: [(row >> 1) ^ (row & 1)] }));

/** Trains one brain.js network, for long enough that setup time is negligible, and returns the epoch count. */
function trainBrain(hidden) {
  const options = { iterations: 400_000, errorThresh: 1e-30, learningRate: 0.5 };
  return new NeuralNetwork({ hiddenLayers: [hidden] }).train(XOR, options).iterations;
}

const workloads = {
  multirun4: () => python.runPython("train_multirun(4)"),
  brain4: () => trainBrain(4),
  multirun7: () => python.runPython("train_multirun(7)"),
  brain7: () => trainBrain(7),
  multirun8: () => python.runPython("train_multirun(8)"),
  brain8: () => trainBrain(8),
  reference: () => python.runPython("train_reference_loop()"),
  single: () => python.runPython("train_single()"),
};
const rates = {};
// Interleave the workloads, so that background load affects them equally. The first round is a warm-up.
for (let round = 0; round <= ROUNDS; round++) {
  for (const [name, train] of Object.entries(workloads)) {
    const startTime = performance.now();
    const epochs = train();
    if (round) rates[name] = [...(rates[name] ?? []), (1000 * epochs) / (performance.now() - startTime)];
  }
}
console.log(JSON.stringify(rates));
