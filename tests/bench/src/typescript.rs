//! The generated TypeScript. `packing.ts` takes the times.

use std::process::Command;

use crate::process::{binary, succeed, workspace};

pub fn run() {
    let (bundle, out) = ("tests/generated/packing.mjs", "--out=tests/generated");
    succeed(Command::new(binary()).args(["generate", "tests/bench/entries.toml", out]));
    let mut esbuild = Command::new(workspace().join("tests/node_modules/.bin/esbuild"));
    esbuild.args(["tests/bench/packing.ts", "--bundle", "--format=esm", "--log-level=warning"]);
    succeed(esbuild.arg(format!("--outfile={bundle}")));
    succeed(Command::new("node").arg(bundle));

    println!("\nThe bytes of a bundle, minified and gzipped:");
    for (module, packer) in [
        ("./tests/generated/entries.ts", "packPlainListInto"),
        ("./generated/gltf.ts", "packLightStorageInto"),
    ] {
        print!("- `{packer}`: ");
        std::io::Write::flush(&mut std::io::stdout()).unwrap();
        succeed(Command::new("node").args(["tests/typescript/bundle-size.mjs", module, packer]));
    }
}
