// Bundle one entry point of web/src, and write the paths of its input files to INPUT_LIST_PATH as JSON.
// Usage: bundle.mjs OPTIONS_JSON INPUT_LIST_PATH
import { writeFileSync } from "node:fs";
import { build } from "./esbuild.mjs";

const { metafile } = await build(JSON.parse(process.argv[2]));
writeFileSync(process.argv[3], JSON.stringify(Object.keys(metafile.inputs)));
