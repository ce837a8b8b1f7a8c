//! The C library's functions on floats.
//!
//! `<cmath>` takes longer to compile than all the rest of a header, and GCC and Clang have the same
//! functions built in. So only other compilers include it.

const FUNCTIONS: &str = "acos asin atan atan2 ceil cos exp exp2 fabs floor fmod log log2 nearbyint pow sin sqrt tan trunc";
const OF_TWO: [&str; 3] = ["atan2", "fmod", "pow"];

pub(super) const INCLUDE: &str = "#if !defined(__GNUC__)\n#include <cmath>\n#endif\n";

/// Those that `code` calls as `maths::name`. It is empty if there are none.
pub(super) fn declarations(code: &str) -> String {
    let used = FUNCTIONS.split(' ').filter(|name| code.contains(&format!("maths::{name}(")));
    let (mut built_in, mut standard) = (String::new(), String::new());
    for name in used {
        for (ty, suffix) in [("float", "f"), ("double", "")] {
            let (parameters, arguments) = match OF_TWO.contains(&name) {
                true => (format!("{ty} x, {ty} y"), "x, y"),
                false => (format!("{ty} x"), "x"),
            };
            built_in += &format!(
                "inline {ty} {name}({parameters}) {{ return __builtin_{name}{suffix}({arguments}); }}\n"
            );
        }
        standard += &format!("using std::{name};\n");
    }
    match built_in.is_empty() {
        true => built_in,
        false => format!(
            "\nnamespace maths {{\n#if defined(__GNUC__)\n{built_in}#else\n{standard}#endif\n}} // namespace maths\n"
        ),
    }
}
