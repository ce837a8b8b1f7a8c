import { chromium } from "playwright-core";

/** SwiftShader draws on the CPU, so the answers do not depend on the machine. */
const SOFTWARE = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  // Without these two, a WebGPU canvas stays blank.
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
];
const OFFLINE = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
];

/**
 * Prints as JSON what `use` gives for a page of the Chromium that the command's argument names.
 * @param {(page: import("playwright-core").Page) => Promise<unknown>} use
 */
export async function printFromPage(use) {
  const browser = await chromium.launch({
    executablePath: process.argv[2],
    args: [...SOFTWARE, ...OFFLINE],
  });
  try {
    process.stdout.write(JSON.stringify(await use(await browser.newPage())));
  } finally {
    await browser.close();
  }
}
