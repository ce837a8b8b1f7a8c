//! The generated WESL, through its linker. It is the WGSL that the shaders run, so it need only link.

use lightgen::Target;
use lightgen_conformance::Wesl;

use crate::seeded::corpus::Case;

/// The WGSL of each of the case's modules.
pub fn modules(wesl: &Wesl, case: &Case) -> Vec<String> {
    // `case` and `common` are keywords.
    let output = match case.renamed(["scene", "base"], Target::Wesl) {
        Ok(output) => output,
        Err(error) => {
            let is_fair = case.output(Target::Wgsl).is_none()
                || error.to_string().contains("a module called");
            assert!(is_fair, "{error}");
            return Vec::new();
        }
    };
    let files = || output.files().map(|file| (file.path(), file.text().unwrap()));
    let linked = files().map(|(root, _)| {
        wesl.link(files(), root).unwrap_or_else(|error| panic!("{root}: {error}"))
    });
    linked.collect()
}
