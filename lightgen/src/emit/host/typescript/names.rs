//! What the schema's items are called in TypeScript.
//!
//! Fields, constants and functions keep the schema's spelling. A type's first letter is raised.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::runtime;
pub(super) use crate::emit::host::braces::spelling::{label, lane, raised, shader_text};
use crate::model::{Field, Packing, StoredKind};
use crate::naming::Words;
use crate::source::Name;

/// No variable of a module can have these names.
static KEYWORDS: Words = Words::new(
    "arguments await break case catch class const continue debugger default delete do else enum \
     eval export extends false finally for function if implements import in instanceof interface \
     let new null package private protected public return static super switch this throw true try \
     typeof var void while with yield",
);

/// What generated code takes from the language, and what `tsc` keeps for CommonJS.
static GLOBALS: Words = Words::new(
    "Array ArrayBuffer ArrayBufferLike ArrayBufferView ArrayLike BigInt DataView Error \
     Float32Array Infinity Int32Array JSON Math NaN Number Object Promise Record String \
     Uint32Array Uint8Array WeakMap __esModule exports globalThis module require undefined",
);

/// The variables of generated functions, which would hide an item of the same name.
static VARIABLES: Words = Words::new(
    "at bytes counts dropped entries entry error floats given gl index ints light lights locations \
     memory out packed program room size stored value values view word words",
);

/// No item is exported as one of these. A module with a `then` would pass for a promise.
static NO_EXPORTS: Words = Words::new("GLSL GLSL_ES WGSL __esModule default then");

/// What every object has without being given it.
static INHERITED: Words = Words::new(
    "__defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__ __proto__ constructor \
     hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf",
);

pub(super) fn is_inherited(key: &str) -> bool {
    INHERITED.has(key)
}

/// Whether nothing of the schema's, not even a local, may be declared with this name.
pub(super) fn is_reserved(name: &str) -> bool {
    static HELPERS: OnceLock<HashSet<&str>> = OnceLock::new();
    let helpers = HELPERS.get_or_init(|| runtime::helpers().map(|helper| helper.name).collect());
    KEYWORDS.has(name) || GLOBALS.has(name) || helpers.contains(name)
}

/// How the module declares what users know as `name`.
pub(super) fn declared(name: &str) -> String {
    match is_reserved(name) || VARIABLES.has(name) || NO_EXPORTS.has(name) {
        true => format!("{name}_"),
        false => name.into(),
    }
}

/// Whether `name` is declared otherwise, and can be exported as itself too.
pub(super) fn needs_alias(name: &str) -> bool {
    declared(name) != name && !NO_EXPORTS.has(name) && !runtime::is_public(name)
}

/// A constant or a function.
pub(super) fn value(name: &Name) -> String {
    declared(&name.value)
}

/// A type, and the object of its constants.
pub(super) fn ty(name: &Name) -> String {
    declared(&raised(name))
}

/// The fields of a light's kind, or the slots of a packing's.
pub(super) fn kind(owner: &Name, kind: &Name) -> String {
    declared(&(raised(owner) + &raised(kind)))
}

/// The decoded slots of one of a packing's kinds.
pub(super) fn slots(packing: &Packing, form: &StoredKind) -> String {
    match packing.light() {
        Some(_) => kind(packing.name(), &form.name),
        None => Companion::Slots.of(packing.name()),
    }
}

/// An export that is named after an item.
#[derive(Clone, Copy)]
pub(super) enum Companion {
    Unpacked,
    Decoded,
    Slots,
    Report,
    Pack,
    PackInto,
    Unpack,
    Update,
    Encode,
    Decode,
    IsStoredAs,
    Validate,
    Uploader,
}

impl Companion {
    pub fn of(self, item: &Name) -> String {
        let (before, after) = match self {
            Self::Unpacked => ("Unpacked", ""),
            Self::Decoded => ("Decoded", ""),
            Self::Slots => ("", "Slots"),
            Self::Report => ("", "Report"),
            Self::Pack => ("pack", ""),
            Self::PackInto => ("pack", "Into"),
            Self::Unpack => ("unpack", ""),
            Self::Update => ("update", ""),
            Self::Encode => ("encode", ""),
            Self::Decode => ("decode", ""),
            Self::IsStoredAs => ("isStoredAs", ""),
            Self::Validate => ("validate", ""),
            Self::Uploader => ("create", "Uploader"),
        };
        declared(&format!("{before}{}{after}", raised(item)))
    }
}

pub(super) fn update_entry(buffer: &Name, list: &Field) -> String {
    format!("update{}In{}", raised(&list.name), raised(buffer))
}

pub(super) fn entries_of(buffer: &Name, list: &Field) -> String {
    format!("entriesOf{}In{}", raised(&list.name), raised(buffer))
}

/// A list's key in its buffer's report.
pub(super) fn in_report(list: &Field) -> String {
    match list.name.value.as_str() {
        name @ ("size" | DROPPED_IN_STRUCTS) => format!("{name}_list"),
        name => name.into(),
    }
}

/// Beside a list that shaders append to: by how many its count ran past its room.
pub(super) fn dropped(list: &Field) -> String {
    format!("{}_dropped", list.name)
}

pub(super) const DROPPED_IN_STRUCTS: &str = "droppedInStructs";
