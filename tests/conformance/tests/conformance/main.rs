//! lightgen's output, judged by real compilers and drivers.

mod build_script;
mod compilers;
mod corpus;
mod ohao;
mod packing;
mod property;
mod reflection;
