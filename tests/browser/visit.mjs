// Reads `{ url, script, hidesWebGpu }` on standard input. Opens the page, and prints what the
// TypeScript module `script` gives from its `run` there. Its one argument is the path of Chromium.
import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { printFromPage } from "./launch.mjs";

/** @type {{ url: string, script: string, hidesWebGpu: boolean }} */
const { url, script, hidesWebGpu } = JSON.parse(readFileSync(0, "utf8"));
const bundle = await build({
  entryPoints: [script],
  bundle: true,
  globalName: "own",
  write: false,
});
await printFromPage(async (page) => {
  page.on("console", (message) => console.error(message.text()));
  if (hidesWebGpu) await page.addInitScript("delete Navigator.prototype.gpu");
  await page.goto(url);
  return page.evaluate(`${bundle.outputFiles[0]?.text}; own.run()`);
});
