/** The path of each runtime file in the site, and its size in bytes. The build defines this. */
declare const RUNTIME_ASSETS: Record<
  "worker" | "workerScript" | "python" | "stdlib" | "numpy" | "core" | "checker" | "page",
  { path: string; size: number }
>;

/** The loaded chunks, and the dependencies of each chunk. build/split.mjs defines both. */
declare const xorLabChunks: Record<
  string,
  (
    module: { exports: object },
    run: (name: string) => unknown,
    load: (name: string) => Promise<unknown>,
  ) => void
>;
declare const CHUNK_NEEDS: Record<string, string[]>;

/** The text of app/later.css. */
declare const LATER_STYLES: string;

/** The minimum browser versions as text, from build/browsers.py. */
declare const OLDEST_BROWSERS: string;

/** The site's opening.js, which xorcore.publish generates, defines this. */
declare const xorLab: {
  form: "folder" | "html" | "scorm";
  // biome-ignore lint/suspicious/noExplicitAny: the opening's shape belongs to xorcore.rpc
  opening: any;
  /** The encoded grids of the opening frame's input plane. */
  plane: import("./planeChanges.js").PlaneChanges;
  /** The path of a list of the site's other files, each with its checksum. */
  files: string;
  /** The first entries of the opening run, which rpc/recording.js decodes, and the path of the rest. */
  recording?: { first: unknown[]; rest: string };
  /** The path of the engine's source. */
  listing: string;
  notices?: string;
};

declare module "pyodide/pyodide.asm.mjs" {
  const createPyodideModule: NonNullable<import("pyodide").PyodideConfig["createPyodideModule"]>;
  export default createPyodideModule;
}
