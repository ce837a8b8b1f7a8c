//! The fixed text that generated HLSL carries.

use crate::emit::shader::macros::guarded_item;
use crate::emit::shader::print::paragraphs;

/// The first paragraph is for every file. Each of the others is a function.
const TEXT: &str = include_str!("../../../../runtime/hlsl.hlsli");

fn parts() -> impl Iterator<Item = String> {
    TEXT.split("\n\n").map(|part| format!("{}\n", part.trim_end()))
}

pub(super) fn prelude() -> String {
    parts().take(1).collect()
}

/// `text`, after the functions that it calls.
pub(super) fn with_helpers(text: String) -> String {
    let helpers = parts().skip(1).filter_map(|part| {
        let (name, _) = part.get(part.find("lightgen_")?..)?.split_once('(')?;
        text.contains(&format!("{name}(")).then(|| guarded_item(name, &part))
    });
    paragraphs([paragraphs(helpers), text])
}
