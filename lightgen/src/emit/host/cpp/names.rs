//! What the schema's items are called in C++: as the schema spells them, unless that is taken.

use super::runtime;
use crate::emit::host::braces::spelling::constant;
pub(super) use crate::emit::host::braces::spelling::{label, raised};
use crate::model::{Field, Packing, StoredKind};
use crate::naming::{Words, snake, without_leading_digit};
use crate::source::Name;

static KEYWORDS: Words = Words::new(
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t char32_t \
     char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr \
     constinit continue contract_assert decltype default delete do double dynamic_cast else enum \
     explicit export extern false float for friend goto if inline int long mutable namespace new \
     noexcept not not_eq nullptr operator or or_eq private protected public register \
     reinterpret_cast requires return short signed sizeof static static_assert static_cast struct \
     switch template this thread_local throw true try typedef typeid typename typeof union unsigned \
     using virtual void volatile wchar_t while xor xor_eq",
);

/// The usual macros: of the standard library, of GNU dialects, and of Windows, X11 and Qt.
static MACROS: Words = Words::new(
    "BIG_ENDIAN BUFSIZ BYTE_ORDER EDOM EINVAL EOF ERANGE EXIT_FAILURE EXIT_SUCCESS FD_SETSIZE LINE_MAX MAX_CANON MAX_INPUT NAME_MAX \
     SEEK_CUR SEEK_END SEEK_SET TIME_UTC HUGE \
     HUGE_VAL HUGE_VALF HUGE_VALL INFINITY LITTLE_ENDIAN MATH_ERREXCEPT MATH_ERRNO MAXFLOAT NAN \
     NDEBUG NULL PATH_MAX PDP_ENDIAN RAND_MAX SNAN SNANF SNANL alloca assert errno howmany htobe32 \
     i386 issubnormal linux major math_errhandling minor offsetof setjmp stderr stdin stdout \
     strdupa sun unix va_arg va_end va_start \
     ABSOLUTE ALTERNATE CALLBACK CONST DEBUG DELETE DIFFERENCE DOMAIN ERROR FALSE FAR IGNORE IN \
     INFINITE MAX_PATH NEAR NO_ERROR OPAQUE OPTIONAL OUT OVERFLOW PASCAL PURE RELATIVE RGB STRICT \
     TEXT THIS TRANSPARENT TRUE UNDERFLOW VOID WINAPI WINDING cdecl far hyper interface max min \
     near pascal small \
     Above Always Below Bool Button1 Button2 Button3 Button4 Button5 Complex Convex CurrentTime \
     DirectColor Expose False FocusIn FocusOut GrayScale KeyPress KeyRelease Nonconvex None \
     NotUseful Opposite StaticColor StaticGray Status Success True TrueColor Unsorted \
     emit foreach forever signals slots",
);

/// Families of macros that have too many members to list, as how each starts and ends.
const MACRO_FAMILIES: [(&[&str], &[&str]); 3] = [
    (&["DBL_", "FLT_", "FP_", "LDBL_", "LIGHTGEN_"], &[""]),
    (&["M_"], &["_E", "PI", "_2", "_4", "2E", "10E", "LN2", "LN10", "SQRT2"]),
    (
        &[
            "CHAR_", "INT", "LLONG_", "LONG_", "PTRDIFF_", "SHRT_", "SIZE_", "UCHAR_", "UINT",
            "ULLONG_", "ULONG_", "USHRT_", "WCHAR_", "WINT_",
        ],
        &["_BIT", "_MAX", "_MIN", "_WIDTH"],
    ),
];

/// What the header itself declares or names, beside its helpers.
static OWN_ITEMS: Words = Words::new("GLSL GLSL_ES WGSL contains detail maths std validate");

/// What a generated struct has beside its fields.
static OWN_MEMBERS: Words = Words::new(
    "BINDING DATA_SIZE GROUP PUSH_RANGE SIZE UNIFORMS dynamic_stride encode from_light from_source \
     kind_code load pack pack_into size_for store stores unpack update_fields",
);

/// Whether no identifier can be spelt so.
pub(super) fn is_forbidden(name: &str) -> bool {
    let is_in = |(starts, ends): &(&[&str], &[&str])| {
        starts.iter().any(|start| name.starts_with(start))
            && ends.iter().any(|end| name.ends_with(end))
    };
    let is_capitals = || !name.contains(char::is_lowercase) && !name.ends_with('_');
    is_keyword(name) || MACROS.has(name) || (MACRO_FAMILIES.iter().any(is_in) && is_capitals())
}

pub(super) fn is_keyword(name: &str) -> bool {
    KEYWORDS.has(name)
}

/// A name as it is, or with an underscore after it. Those that start as the compiler's own do lose
/// that start.
pub(super) fn escaped(name: &str) -> String {
    let is_compilers = name
        .strip_prefix('_')
        .is_some_and(|rest| rest.starts_with(|c: char| c == '_' || c.is_ascii_uppercase()));
    match name.trim_start_matches('_') {
        rest if is_compilers => format!("{}_", without_leading_digit(rest)),
        _ if is_forbidden(name) => format!("{name}_"),
        _ => name.into(),
    }
}

pub(super) fn is_own_item(name: &str) -> bool {
    OWN_ITEMS.has(name) || (name.starts_with(char::is_uppercase) && runtime::is_public(name))
}

/// Something in the schema's namespace. A struct cannot have a member of its own name.
pub(super) fn item(name: impl ToString) -> String {
    let name = name.to_string();
    if is_own_item(&name) || OWN_MEMBERS.has(&name) { name + "_" } else { escaped(&name) }
}

pub(super) fn field(field: &Field) -> String {
    member(&field.name)
}

/// A field, or a slot.
pub(super) fn member(name: &Name) -> String {
    if OWN_MEMBERS.has(&name.value) { format!("{name}_") } else { escaped(&name.value) }
}

pub(super) fn own_members() -> impl Iterator<Item = String> {
    OWN_MEMBERS.iter().map(str::to_owned)
}

/// A member function that is named after a field, a slot or a kind.
pub(super) fn method(before: &str, owner: &Name, after: &str) -> String {
    let name = format!("{before}_{owner}{after}");
    if OWN_MEMBERS.has(&name) { name + "_" } else { name }
}

/// The fields of a light's kind.
pub(super) fn kind(owner: &Name, kind: &Name) -> String {
    item(format!("{owner}{}", raised(kind)))
}

pub(super) fn slots(packing: &Packing, form: &StoredKind) -> String {
    item(format!("{}{}Slots", packing.name(), raised(&form.name)))
}

/// A type that is named after a struct or a buffer.
#[derive(Clone, Copy, Debug)]
pub(super) enum Companion {
    Program,
    Raw,
    Report,
    Unpacked,
}

impl Companion {
    pub fn of(self, owner: &Name) -> String {
        item(format!("{owner}{self:?}"))
    }
}

/// A list's member in its buffer's report.
pub(super) fn in_report(list: &Field) -> String {
    if list.name.value == "size" { "size_list".into() } else { field(list) }
}

/// The variable for one lane of the value `name`, such as `color_x`.
pub(super) fn lane(name: &str, index: usize, count: usize) -> String {
    let stem = name.trim_end_matches('_');
    match ["x", "y", "z", "w"].get(index) {
        _ if count == 1 => name.into(),
        Some(letter) if count <= 4 => format!("{stem}_{letter}"),
        _ => format!("{stem}_{index}"),
    }
}

/// A variable that shared code asks for in camel case.
pub(super) fn local(wish: &str) -> String {
    without_leading_digit(&snake(wish)).into()
}

/// The constant that holds a kind's code.
pub(super) fn code(form: &StoredKind) -> String {
    escaped(&constant(&form.name, "CODE"))
}

pub(super) fn capacity(list: &Field) -> String {
    escaped(&constant(&list.name, "CAPACITY"))
}
