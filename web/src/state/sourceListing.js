// The engine's source code. Only some panels show it, so it is fetched on first use.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { readJsonLines } from "../runtime/site.js";
import { notice } from "./page.js";

const sourceListing = signal(/** @type {import("../rpc/rpc.js").InitialPageData["code"]} */ ([]));

export async function loadSourceListing() {
  if (!sourceListing.peek().length) sourceListing.value = await readJsonLines(xorLab.listing);
  return sourceListing.peek();
}

/** Return the source listing, which is empty until it has loaded. */
export function useSourceListing() {
  useEffect(() => void loadSourceListing().catch(({ message }) => (notice.value = { text: message })), []);
  return sourceListing.value;
}
