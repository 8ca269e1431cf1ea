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
  if (typeof WebAssembly === "undefined") throw new Error("this browser has no WebAssembly");
  // It is compressed already, so that the download is small from any server.
  const [glue, response] = await Promise.all([import("./carom.js"), fetch("carom.wasm.gzipped")]);
  if (!response.ok) throw new Error(`the server answered ${response.status} for the program`);
  const download = response.body?.pipeThrough(progress(Number(response.headers.get("Content-Length"))));
  const program = download?.pipeThrough(new DecompressionStream("gzip"));
  await glue.default({ module_or_path: new Response(program, { headers: { "Content-Type": "application/wasm" } }) });
}

load().catch((error) =>
  fail(`carom cannot be loaded: ${error.message}. It needs a browser from 2023 or later, with WebAssembly SIMD.`),
);
