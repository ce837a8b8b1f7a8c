//! The TypeScript compiler, and Node.js running what esbuild makes of a module.

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::tools::{available, installed, run, workspace};

/// What the manual promises that generated code passes, with no library but the language's own.
const STRICTEST: &str = "--ignoreConfig --noEmit --strict --noUncheckedIndexedAccess \
    --noUnusedLocals --noUnusedParameters --erasableSyntaxOnly --exactOptionalPropertyTypes \
    --noImplicitOverride --noImplicitReturns --noFallthroughCasesInSwitch --verbatimModuleSyntax \
    --noPropertyAccessFromIndexSignature --allowImportingTsExtensions --target es2020 --lib es2020 \
    --module preserve";

/// A package of `tests/package.json`, and the Node.js that runs it.
pub fn node_package(name: &str) -> Option<PathBuf> {
    installed("node")?;
    let folder = workspace().join("tests/node_modules").join(name);
    available(name, folder.metadata().map(|_| folder).map_err(|cause| cause.to_string()))
}

/// The TypeScript compiler.
pub struct Tsc(PathBuf);

impl Tsc {
    /// Finds Node.js and the package.
    pub fn find() -> Option<Self> {
        node_package("typescript").map(|folder| Self(folder.join("bin/tsc")))
    }

    /// Its errors in these files, and in those that they import.
    pub fn check(&self, files: &[impl AsRef<Path>]) -> Result<(), String> {
        let mut command = Command::new("node");
        command.arg(&self.0).args(STRICTEST.split_whitespace());
        run(command.args(files.iter().map(AsRef::as_ref))).map(drop)
    }

    /// The same, with the types of the DOM and of WebGPU.
    pub fn check_for_browsers(&self, file: &Path) -> Result<(), String> {
        let options = STRICTEST.replace("--lib es2020", "--lib es2020,dom");
        run(Command::new("node").arg(&self.0).args(options.split_whitespace()).arg(file)).map(drop)
    }
}

/// One process, which loads each module once.
pub struct Node(RefCell<(Child, BufReader<ChildStdout>)>);

impl Node {
    /// Starts it.
    pub fn find() -> Option<Self> {
        node_package("esbuild")?;
        let mut command = Command::new("node");
        command.arg(workspace().join("tests/typescript/serve.mjs"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        Some(Self(RefCell::new((child, replies))))
    }

    /// What an export of `file` gives for each list of arguments, or the first error. Numbers are
    /// as in `lightgen unpack`, and bytes are in hexadecimal.
    pub fn call_each(
        &self,
        file: &Path,
        name: &str,
        calls: &[Value],
    ) -> Result<Vec<Value>, String> {
        let (child, replies) = &mut *self.0.borrow_mut();
        let request = json!({ "file": file, "name": name, "calls": calls });
        child.stdin.as_mut().unwrap().write_all(format!("{request}\n").as_bytes()).unwrap();
        let mut line = String::new();
        replies.read_line(&mut line).unwrap();
        let reply: Value = line.parse().unwrap_or_else(|_| panic!("Node.js replied `{line}`"));
        reply["results"].as_array().cloned().ok_or_else(|| reply["error"].as_str().unwrap().into())
    }

    /// The same for one call.
    pub fn call(&self, file: &Path, name: &str, arguments: Value) -> Result<Value, String> {
        self.call_each(file, name, &[arguments]).map(|mut results| results.remove(0))
    }

    /// The bytes that an export such as `packScene` gives for these values.
    pub fn pack(&self, file: &Path, name: &str, values: &Value) -> Vec<u8> {
        let bytes = self.call(file, name, json!([values]));
        crate::hex_bytes(bytes.unwrap_or_else(|error| panic!("{error}")).as_str().unwrap())
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.0.get_mut().0.wait();
    }
}

/// Every number in a value that `Node` gave, in order.
pub fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(parts) => parts.iter().flat_map(numbers).collect(),
        Value::String(word) => vec![word.parse().unwrap()],
        Value::Bool(truth) => vec![u8::from(*truth).into()],
        number => vec![number.as_f64().unwrap()],
    }
}
