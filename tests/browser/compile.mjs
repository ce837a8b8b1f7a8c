// Reads `{ webgl, webgpu }`, two JSON arrays of shaders, on standard input. Prints the same shape with
// Chromium's reason for refusing each. Its one argument is the path of Chromium.
import { readFileSync } from "node:fs";
import { printFromPage } from "./launch.mjs";
import { linkPrograms, makePipelines } from "./page.mjs";

/** @type {{ webgl: string[], webgpu: import("./page.mjs").Pipeline[] }} */
const shaders = JSON.parse(readFileSync(0, "utf8"));
await printFromPage(async (page) => {
  await page.goto(new URL("page.html", import.meta.url).href);
  const webgl = await page.evaluate(linkPrograms, shaders.webgl);
  return { webgl, webgpu: await page.evaluate(makePipelines, shaders.webgpu) };
});
