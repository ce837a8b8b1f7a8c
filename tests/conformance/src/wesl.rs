//! The WESL linker, from npm.

use serde_json::{Map, Value, json};

use crate::tools::workspace;
use crate::typescript::{Node, node_package};

/// One process, for any number of shaders.
pub struct Wesl(Node);

impl Wesl {
    /// Finds Node.js and the package.
    pub fn find() -> Option<Self> {
        node_package("wesl")?;
        Node::find().map(Self)
    }

    /// The WGSL of `root`, which is one of the `files`. Each of those is a path and its text.
    pub fn link<'a>(
        &self,
        files: impl IntoIterator<Item = (&'a str, &'a str)>,
        root: &str,
    ) -> Result<String, String> {
        let files: Map<String, Value> =
            files.into_iter().map(|(path, text)| (path.into(), text.into())).collect();
        let linked = self.0.call(
            &workspace().join("tests/typescript/wesl.ts"),
            "linked",
            json!([files, root]),
        )?;
        linked["wgsl"].as_str().map(String::from).ok_or_else(|| linked["error"].to_string())
    }
}
