// Pass lines between the marker and Python. Python has a thread of its own, so that this one can
// end the process as soon as the marker has gone, even while a notebook is in an endless loop.
import { writeFileSync } from "node:fs";
import { stdin } from "node:process";
import { createInterface } from "node:readline";

const STANDARD_OUTPUT = 1;
const python = new Worker(new URL("python.js", import.meta.url), { type: "module" });
python.onmessage = ({ data }) => writeFileSync(STANDARD_OUTPUT, `${data}\n`);

for await (const request of createInterface({ input: stdin })) python.postMessage(request);
Deno.exit();
