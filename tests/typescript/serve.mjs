// Calls the exports of TypeScript modules. Each line of standard input is a JSON request, and each
// line of standard output is `{ "results": [...] }` or `{ "error": "..." }`.
import { createInterface } from "node:readline";
import { build } from "esbuild";

/**
 * @typedef {object} Request
 * @property {string} file
 * @property {string} name
 * @property {unknown[][]} calls The arguments of each call.
 */

/** @type {Map<unknown, number>} */
const NON_FINITE = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
  ["nan", NaN],
]);

// Standard output holds only replies.
console.log = console.error;

/** @type {Map<string, Record<string, (...all: unknown[]) => unknown>>} */
const modules = new Map();

/** @param {string} file */
async function load(file) {
  if (!modules.has(file)) {
    const bundle = await build({ entryPoints: [file], bundle: true, format: "esm", write: false });
    const text = Buffer.from(bundle.outputFiles[0]?.text ?? "").toString("base64");
    modules.set(file, await import(`data:text/javascript;base64,${text}`));
  }
  return modules.get(file);
}

/**
 * Writes numbers as `lightgen unpack` does, and bytes in hexadecimal.
 * @param {unknown} value
 * @returns {string}
 */
function print(value) {
  if (value instanceof Uint8Array) return `"${Buffer.from(value).toString("hex")}"`;
  if (Array.isArray(value)) return `[${value.map(print).join()}]`;
  if (typeof value === "object" && value !== null) {
    const entries = Object.entries(value).map(([key, own]) => `${print(key)}:${print(own)}`);
    return `{${entries.join()}}`;
  }
  if (typeof value === "bigint") return String(value);
  if (Object.is(value, -0)) return "-0.0";
  const word = [...NON_FINITE].find(([, number]) => Object.is(number, value))?.[0];
  return JSON.stringify(word ?? value ?? null);
}

/** @param {string} line */
async function answer(line) {
  /** @type {Request} */
  const { file, name, calls } = JSON.parse(line, (_, value) => NON_FINITE.get(value) ?? value);
  const exported = (await load(file))?.[name];
  if (!exported) throw new Error(`${file} exports no ${name}`);
  return { results: await Promise.all(calls.map(async (all) => exported(...all))) };
}

for await (const line of createInterface({ input: process.stdin })) {
  const reply = await answer(line).catch((error) => ({
    error: String(error.stack ?? error).replaceAll(/data:text[^:]*/g, "bundle"),
  }));
  process.stdout.write(`${print(reply)}\n`);
}
