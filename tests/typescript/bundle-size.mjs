// Prints the bytes, minified and gzipped, of a bundle with one export. Its arguments are the file
// and the export's name.
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const [file, name] = process.argv.slice(2);
const { outputFiles } = await build({
  stdin: { contents: `export { ${name} } from ${JSON.stringify(file)};`, resolveDir: "." },
  bundle: true,
  format: "esm",
  minify: true,
  write: false,
});
console.log(String(gzipSync(outputFiles[0]?.contents ?? "").length));
