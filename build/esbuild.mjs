// Run esbuild with the options that all of the site's scripts share.
import esbuild from "../web/node_modules/esbuild/lib/main.js";

export const build = (options) =>
  esbuild
    .build({
      bundle: true,
      minify: true,
      metafile: true,
      charset: "utf8",
      legalComments: "none",
      external: ["node:*", "ws"],
      logOverride: { "commonjs-variable-in-esm": "silent", "direct-eval": "silent" },
      ...options,
    })
    .catch(() => process.exit(1)); // esbuild has already printed the error.
