//! lightgen's output, judged by real compilers and drivers.

mod babylon_lite;
mod build_script;
mod compilers;
mod corpus;
mod decoding;
mod derive;
mod drift;
mod expressions;
mod falloffs;
mod formats;
mod fourjs;
mod gltf;
mod json_schema;
mod library;
mod lights;
mod manual;
mod ohao;
mod packing;
mod property;
mod reflection;
mod scenes;
