//! The helpers in `runtime/typescript.ts`.

const SOURCE: &str = include_str!("../../../../runtime/typescript.ts");

pub(super) const ERROR: &str = "PackError";

/// The helpers that users name. The others are private to a module.
const PUBLIC: [&str; 6] =
    ["ByteRange", "Bytes", "ListReport", "Matrix", "PackError", "UniformContext"];

pub(super) struct Helper {
    pub name: &'static str,
    pub text: String,
}

pub(super) fn is_public(name: &str) -> bool {
    PUBLIC.contains(&name)
}

/// In the order of the file.
pub(super) fn helpers() -> impl Iterator<Item = Helper> {
    SOURCE.split("\n\n").filter_map(|paragraph| {
        let (doc, declaration) = paragraph.split_once("export ")?;
        let (_keyword, rest) = declaration.split_once(' ')?;
        let name = rest.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
        let export = if is_public(name) { "export " } else { "" };
        Some(Helper { name, text: format!("{doc}{export}{}\n", declaration.trim_end()) })
    })
}
