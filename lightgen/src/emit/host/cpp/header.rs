//! The whole file: its guard and includes, its helpers, and then the schema's items.

use std::rc::Rc;

use super::module::Module;
use super::text::{comment, raw_string};
use super::{assertions, links, maths, runtime};
use crate::diagnostic::Diagnostic;
use crate::emit::host::braces::facts::shader_texts;
use crate::emit::job::{Job, ShaderText};
use crate::emit::preprocessor::stamps;
use crate::layout::Selection;
use crate::plan::RecordPlan;
use crate::source::fnv1a;

/// Each standard header, and what shows that it is needed.
const INCLUDES: [(&str, &[&str]); 10] = [
    // With all three standard libraries, it has the tags of iterators too, and `<iterator>` is slow.
    ("array", &["std::array", "std::input_iterator_tag"]),
    ("cstddef", &[""]),
    ("cstdint", &[""]),
    ("cstring", &["std::mem"]),
    ("initializer_list", &["std::initializer_list"]),
    ("limits", &["std::numeric_limits"]),
    ("optional", &["std::optional"]),
    ("type_traits", &["std::is_", "std::make_unsigned", "std::remove_", "std::void_t"]),
    ("utility", &["std::declval"]),
    ("variant", &["std::variant"]),
];

const BYTE_ORDER: &str = "
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error \"a GPU buffer is little-endian, and this header copies numbers as they lie in memory\"
#endif
";

const QUIET: &str = "
// A schema may compare and name whatever it likes, and its shaders may be long.
#if defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored \"-Wfloat-equal\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
#pragma GCC diagnostic ignored \"-Wshadow\"
#pragma GCC diagnostic ignored \"-Wtautological-compare\"
#pragma GCC diagnostic ignored \"-Wtype-limits\"
#endif
";

/// Both compilers would call a large encoder, and then pass its lanes through memory.
const IN_LINE: &str = "
#if defined(__GNUC__)
#define LIGHTGEN_IN_LINE __attribute__((always_inline))
#else
#define LIGHTGEN_IN_LINE
#endif
";

const LOUD: &str = "\n#if defined(__GNUC__)\n#pragma GCC diagnostic pop\n#endif\n";

pub(super) fn text(
    job: &Job<'_>,
    module: Module<'_>,
    selection: &Selection<'_>,
    plans: &[Rc<RecordPlan<'_>>],
    shaders: &[ShaderText],
) -> Result<String, Diagnostic> {
    let macros: String = plans.iter().map(|plan| assertions::macros(&module, plan)).collect();
    let ((opening, closing), stem, schema) =
        (module.home.braces(), module.home.macro_stem(), module.schema);
    let items = assertions::of_engine_types(schema) + &module.finish()?;
    let maths = maths::declarations(&items);
    let (shared, helpers) = runtime::helpers_of(&format!("{items}{macros}"));
    let code = format!("{shared}\n{opening}{helpers}{maths}{items}");
    let texts = shader_texts(selection, shaders).into_iter().map(|(name, note, source)| {
        format!(
            "\n{}inline constexpr char {name}[] = {};\n",
            comment("", &note),
            raw_string(source)
        )
    });
    let in_line = if code.contains("LIGHTGEN_IN_LINE") { IN_LINE } else { "" };
    let standard =
        INCLUDES.iter().filter(|(_, signs)| signs.iter().any(|sign| code.contains(sign)));
    let includes = standard
        .map(|(name, _)| format!("<{name}>"))
        .chain(schema.cpp.includes.iter().cloned())
        .chain(job.layout.links.iter().filter_map(|link| links::include(link)));
    let body = format!(
        "\n{}\n{}{BYTE_ORDER}{in_line}{QUIET}{code}{}\n{closing}{LOUD}{macros}",
        includes.map(|path| format!("#include {path}\n")).collect::<String>()
            + if maths.is_empty() { "" } else { maths::INCLUDE },
        stamps(job),
        texts.collect::<String>(),
    );
    // Two headers that differ must not hide each other, even if their schemas have one name.
    let guard = format!("LIGHTGEN_HPP_{stem}_{:08X}", fnv1a(&body));
    Ok(format!("#ifndef {guard}\n#define {guard}\n{body}\n#endif\n"))
}
