// Downloads the program, showing how far it has come, and starts it.

import { element } from "./dom.js";
import { fail } from "./host.js";

/**
 * Passes bytes on, and moves the progress bar as they come.
 * @param {number} total
 */
function progress(total) {
  const bar = element("progress", HTMLProgressElement);
  let received = 0;
  return new TransformStream({
    transform(chunk, output) {
      received += chunk.byteLength;
      if (total > 0) bar.value = received / total;
      output.enqueue(chunk);
    },
  });
}

async function load() {
  // It is compressed already, so that the download is small from any server.
  const address = new URL("carom.wasm.gzipped", import.meta.url);
  const [glue, response] = await Promise.all([import("./carom.js"), fetch(address)]);
  if (!response.ok) throw new Error(`the server answered ${response.status} for the program`);
  const download = response.body?.pipeThrough(progress(Number(response.headers.get("Content-Length"))));
  const program = download?.pipeThrough(new DecompressionStream("gzip"));
  await glue.default({ module_or_path: new Response(program, { headers: { "Content-Type": "application/wasm" } }) });
}

/** A module with one function, whose only local has the type v128. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 6, 1, 4, 1, 1, 123, 11];

if (globalThis.DecompressionStream && globalThis.WebAssembly?.validate(new Uint8Array(SIMD_PROBE))) {
  load().catch((error) => fail(`carom cannot be loaded: ${error.message}. Check the connection, and reload the page.`));
} else {
  fail("carom needs a browser from 2023 or later, with WebAssembly SIMD.");
}
