// Builds lightgen for this machine, and packs it as an npm package that needs no Rust. Its one
// argument is the folder for the tarball, whose path it prints.
import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const out = resolve(process.argv[2] ?? join(root, "target/npm"));

/**
 * The JSON messages that Cargo prints.
 * @param {string} command
 * @returns {any[]}
 */
function cargo(command) {
  const printed = execFileSync("cargo", command.split(" "), {
    cwd: root,
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: ["ignore", "pipe", "inherit"],
  });
  return printed
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** @type {{ name: string, version: string, description: string, license: string }[]} */
const crates = cargo("metadata --no-deps --format-version 1")[0].packages;
const { name, version, description, license } = crates.find((own) => own.name === "lightgen") ?? {};
const built = cargo(
  "build --release --locked -p lightgen --message-format json-render-diagnostics",
);
/** @type {string} */
const executable = built.find((message) => message.executable).executable;

const manifest = {
  name,
  version,
  description,
  license,
  bin: { lightgen: basename(executable) },
  // With these, npm refuses to install it where it could not run.
  os: [process.platform],
  cpu: [process.arch],
};
const licenses = readdirSync(root).filter((file) => file.startsWith("LICENSE"));
const documents = [...licenses, "README.md", "lightgen/lightgen.schema.json"];

const stage = mkdtempSync(join(tmpdir(), "lightgen-"));
try {
  for (const file of [executable, ...documents.map((own) => join(root, own))]) {
    copyFileSync(file, join(stage, basename(file)));
  }
  writeFileSync(join(stage, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  // On Windows npm is a script, which only a shell can start.
  const packed = execSync("npm pack --silent", { cwd: stage, encoding: "utf8" }).trim();
  const tarball = join(out, `${name}-${version}-${process.platform}-${process.arch}.tgz`);
  mkdirSync(out, { recursive: true });
  copyFileSync(join(stage, packed), tarball);
  console.log(tarball);
} finally {
  rmSync(stage, { recursive: true });
}
