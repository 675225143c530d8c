// For `cargo xtask bench`: has an engine answer one request several times in Node, and saves the answer.
// Prints the least processor time in microseconds, and the size of the engine's memory in bytes.

import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import type { Engine } from "../../www/src/workers/engine";

const [rounds, script, requestFile, answerFile] = process.argv.slice(2) as [string, string, string, string];
const bindings = await import(pathToFileURL(script).href);
const { memory } = bindings.initSync({ module: readFileSync(script.replace(/\.js$/, "_bg.wasm")) });
const request = readFileSync(requestFile);

const times = Array.from({ length: Number(rounds) }, () => {
  // An engine keeps its last run, so each round has a new one.
  const engine: Engine & { free(): void } = bindings.engine();
  const before = process.cpuUsage();
  const answer = engine.answer(request);
  const { user, system } = process.cpuUsage(before);
  writeFileSync(answerFile, answer as Uint8Array);
  engine.free();
  return user + system;
});
console.log(JSON.stringify([Math.min(...times), memory.buffer.byteLength]));
