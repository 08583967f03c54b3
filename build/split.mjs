// Bundle the page so that every module behind a dynamic import() loads on demand.
// Usage: split.mjs OPTIONS_JSON INPUT_LIST_PATH
//
// esbuild splits code only into ES modules, which load neither from file: URLs nor in a frame with an opaque
// origin. Each chunk is therefore converted to a classic script that web/src/runtime/modules.js can run.
import { writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import esbuild from "../web/node_modules/esbuild/lib/main.js";
import { build } from "./esbuild.mjs";

const { outfile, ...options } = JSON.parse(process.argv[2]);
const { target, entryPoints } = options;
const siteDirectory = dirname(outfile);

/** Bundle `entry` with the esbuild options `extraOptions`, and return the output as text. */
async function bundleToText(entry, extraOptions) {
  return (await build({ entryPoints: [entry], write: false, target, ...extraOptions })).outputFiles[0].text;
}

/**
 * esbuild makes a chunk for each set of entry points that share a file, which would split the first screen
 * into dozens of chunks that compress badly. This plugin makes every dynamic import depend on the whole first
 * screen, so that it stays in one chunk. A dynamically imported component also depends on the deferred styles.
 */
const firstScreenPlugin = {
  name: "first-screen",
  setup({ onResolve, onLoad }) {
    // The path goes into the chunk's hash, which must not depend on where the checkout is.
    onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import"
        ? { path: relative(".", join(resolveDir, path)), namespace: "deferred" }
        : null,
    );
    onLoad({ filter: /./, namespace: "deferred" }, ({ path }) => {
      const dependencies = [...entryPoints, ...(path.endsWith(".jsx") ? ["src/runtime/laterStyles.js"] : [])];
      const lines = dependencies.map((dependency) => `import "./${dependency}";`);
      return {
        contents: `${lines.join("")} export * from ${JSON.stringify(resolve(path))};`,
        resolveDir: ".",
      };
    });
  },
};

const { metafile, outputFiles } = await build({
  ...options,
  define: { ...options.define, LATER_STYLES: JSON.stringify(await bundleToText("src/app/later.css")) },
  plugins: [firstScreenPlugin],
  outdir: siteDirectory,
  format: "esm",
  splitting: true,
  write: false,
  entryNames: "app",
  chunkNames: "chunk-[name]-[hash]",
});

const chunks = new Map(Object.entries(metafile.outputs).map(([path, chunk]) => [basename(path), chunk]));

/** Return the set `found`, after adding the chunk `name` and every chunk that it imports statically. */
function collectDependencies(name, found = new Set()) {
  found.add(name);
  for (const { path, kind } of chunks.get(name).imports) {
    if (kind === "import-statement" && !found.has(basename(path))) collectDependencies(basename(path), found);
  }
  return found;
}

function toClassicScript(name, text) {
  const { code } = esbuild.transformSync(text, { format: "cjs", minify: true, charset: "utf8", target });
  return `xorLabChunks["./${name}"]=(module,require,loadChunk)=>{${code.replaceAll('import("./', 'loadChunk("./')}};\n`;
}

const initialChunks = collectDependencies("app.js");
const dependenciesByChunk = {};
let app = "var xorLabChunks={};\n";
for (const { path, text } of outputFiles) {
  const name = basename(path);
  if (initialChunks.has(name)) app += toClassicScript(name, text);
  else {
    writeFileSync(join(siteDirectory, "runtime", name), toClassicScript(name, text));
    const deferredChunks = [...collectDependencies(name)].filter(
      (other) => other !== name && !initialChunks.has(other),
    );
    const isEntryPoint = "entryPoint" in chunks.get(name); // The other chunks hold shared code.
    if (isEntryPoint && deferredChunks.length)
      dependenciesByChunk[`./${name}`] = deferredChunks.map((other) => `./${other}`);
  }
}
app += await bundleToText("src/runtime/modules.js", {
  define: { CHUNK_NEEDS: JSON.stringify(dependenciesByChunk) },
});
// The single-file format inlines this script. esbuild escapes "</script", but "<!--" can also change where
// the HTML parser ends a script element.
writeFileSync(outfile, app.replaceAll("<!--", "\\x3c!--"));
writeFileSync(join(siteDirectory, "app.css"), await bundleToText("src/app/first.css"));
writeFileSync(process.argv[3], JSON.stringify(Object.keys(metafile.inputs)));
