//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use lightgen::commands::Style;
use lightgen::{Builder, HlslApi, Target};

/// Compiles a TOML schema of GPU buffers to Rust, TypeScript, C++, WGSL, GLSL, HLSL and SPIR-V that agree.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done, 1 drift or stale output found, 2 bad input or usage."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a small schema to start from, as lights.toml
    #[command(after_help = "Example:\n  lightgen init schema --host typescript")]
    Init {
        /// The folder to write to; by default, this one
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
        /// The language that packs the bytes
        #[arg(long, default_value = "rust")]
        host: crate::init::Host,
    },

    /// Write the host and shader files for schemas
    #[command(after_help = "Example:\n  lightgen generate schema/lights.toml --out generated")]
    Generate(Generate),
    /// Show each field's offset and size, and the padding
    #[command(after_help = "Example:\n  lightgen layout schema/lights.toml --define MAX_LIGHTS=16")]
    Layout {
        #[command(flatten)]
        schema: Schema,
        /// Print JSON instead of tables
        #[arg(long)]
        json: bool,
        /// Print the schema itself, with the structs that lightgen designed declared and every slot placed
        #[arg(long, conflicts_with = "json")]
        placed: bool,
    },
    /// Turn a buffer's values, given as JSON, into its bytes
    #[command(
        after_help = "Example:\n  lightgen pack schema/gltf.toml LightStorage scene.json --out lights.bin"
    )]
    Pack(Pack),
    /// Print a buffer's bytes as JSON that `pack` accepts
    #[command(after_help = "Example:\n  lightgen unpack schema/gltf.toml LightStorage lights.bin")]
    Unpack {
        #[command(flatten)]
        schema: Schema,
        /// The buffer's name in the schema
        buffer: String,
        /// Its bytes, as `pack` or a frame debugger saved them
        file: PathBuf,
    },
    /// Draw falloffs against distance and cone angle, as an SVG
    #[command(
        after_help = "Example:\n  lightgen plot schema/ohao.toml forward deferred --set range=20 --out falloff.svg"
    )]
    Plot(Plot),
    /// Compare hand-written WGSL, GLSL, HLSL, Slang and SPIR-V with a schema
    #[command(
        after_help = "Example:\n  lightgen check schema/ohao.toml shaders -I shaders/includes --match push=ForwardPush"
    )]
    Check(Check),
    /// Print a schema for the blocks, structs and constants of a shader, or of a whole engine
    #[command(
        after_help = "Example:\n  lightgen import shaders > engine.toml\n  lightgen check engine.toml"
    )]
    Import(Import),

    /// Print a JSON Schema of the format, with which editors complete keys and flag mistakes
    #[command(after_help = "Example:\n  lightgen json-schema > lightgen.schema.json")]
    JsonSchema,

    /// Print the CMake functions that generate at build time and check shaders as a test
    #[command(after_help = "Example:\n  lightgen cmake > Lightgen.cmake")]
    Cmake,

    /// Print a shell's completions for this command
    #[command(
        after_help = "Example:\n  lightgen completions fish > ~/.config/fish/completions/lightgen.fish"
    )]
    Completions {
        /// The shell that will read them
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Generate {
    /// Schema files, or folders of them
    #[arg(required = true, value_name = "SCHEMA|DIR")]
    pub schemas: Vec<PathBuf>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Use these instead of the schema's targets: rust, typescript, cpp, wgsl, wesl, glsl, glsl-es, hlsl, spirv
    #[arg(long = "target", value_name = "TARGET", value_delimiter = ',', value_parser = target)]
    pub targets: Vec<Target>,
    /// Write nothing; show what is stale, and exit with 1 if anything is
    #[arg(long)]
    pub check: bool,
    /// Keep running, and write again whenever a schema or an import changes
    #[arg(long, conflicts_with_all = ["check", "depfile"])]
    pub watch: bool,
    /// Also write the files that were read, as a rule for Make or Ninja
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    /// The tool that reads the depfile; by default Make if Make runs this, or else Ninja
    #[arg(long, value_name = "TOOL", requires = "depfile")]
    pub depfile_for: Option<crate::depfile::Tool>,
    /// The one output that the depfile names
    #[arg(long, value_name = "FILE", requires = "depfile")]
    pub depfile_target: Option<PathBuf>,
    #[command(flatten)]
    pub options: SchemaOptions,
}

#[derive(Args)]
pub struct Pack {
    #[command(flatten)]
    pub schema: Schema,
    /// The buffer's name in the schema
    pub buffer: String,
    /// An object of the buffer's fields; those left out take their defaults
    #[arg(value_name = "VALUES.json")]
    pub values: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
}

#[derive(Args)]
pub struct Plot {
    #[command(flatten)]
    pub schema: Schema,
    /// The falloffs to draw; by default, all
    #[arg(value_name = "FALLOFF")]
    pub falloffs: Vec<String>,
    /// The file to write
    #[arg(long, value_name = "FILE.svg")]
    pub out: PathBuf,
    /// The kind of light; by default a spot, or else a point
    #[arg(long)]
    pub kind: Option<String>,
    /// Give a field of the light a value other than its default
    #[arg(long = "set", value_name = "FIELD=VALUE", value_parser = define)]
    pub fields: Vec<(String, String)>,
    /// Where the distance axis ends; by default, where the lights go out
    #[arg(long, value_parser = distance)]
    pub distance: Option<f64>,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    schema: Schema,
    /// Shaders, or folders to search for them, beyond those of the schema's [check] table
    #[arg(value_name = "SHADER|DIR")]
    shaders: Vec<PathBuf>,
    #[command(flatten)]
    preprocessing: Preprocessing,
    /// Say which buffer a block is; BLOCK is its name, its instance, `push` or SET.BINDING
    #[arg(long = "match", value_name = "BLOCK=BUFFER", value_parser = define)]
    matches: Vec<(String, String)>,
    /// Also exit with 1 for a warning, a buffer that no shader has, or a file that was skipped
    #[arg(long)]
    strict: bool,
    /// Print the findings as JSON instead of the summary
    #[arg(long)]
    json: bool,
    /// Print the findings as SARIF, which CI services show beside the lines
    #[arg(long, conflicts_with = "json")]
    sarif: bool,
}

#[derive(Args)]
pub struct Import {
    /// WGSL, WESL, GLSL, HLSL, Slang or SPIR-V files, or folders to search for them
    #[arg(required = true, value_name = "SHADER|DIR")]
    pub shaders: Vec<PathBuf>,
    #[command(flatten)]
    pub preprocessing: Preprocessing,
    /// Keep only the blocks, structs and constants of these names, which may have a *
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Keep only what several shaders have
    #[arg(long)]
    pub shared: bool,
    /// Write the schema to this file, with paths that start at its folder
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl Check {
    pub fn style(&self) -> Style {
        match (self.json, self.sarif) {
            (true, _) => Style::Json,
            (_, true) => Style::Sarif,
            _ => Style::Summary,
        }
    }

    pub fn builder(&self) -> Builder {
        let builder = self
            .shaders
            .iter()
            .fold(self.preprocessing.apply(self.schema.builder()), Builder::check);
        let builder = if self.strict { builder.strict() } else { builder };
        self.matches.iter().fold(builder, |builder, (block, buffer)| match buffer.trim() {
            "" => builder.ignore_block(block),
            buffer => builder.match_block(block, buffer),
        })
    }
}

#[derive(Args)]
pub struct Preprocessing {
    /// Leave out the files and folders that this matches, such as vendor or '*.h'
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// A folder in which to look for includes and modules
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// A macro; its value is 1 unless given
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    macros: Vec<String>,
    /// What HLSL and Slang are compiled for: direct3d (the default), vulkan or vulkan-scalar
    #[arg(long, value_name = "API", value_parser = hlsl_api)]
    hlsl_api: Option<HlslApi>,
    /// An HLSL matrix that states no order is row-major, as with -Zpr
    #[arg(long)]
    hlsl_row_major: bool,
}

impl Preprocessing {
    pub fn apply(&self, builder: Builder) -> Builder {
        let builder = self.exclude.iter().fold(builder, Builder::exclude);
        let builder = self.hlsl_api.into_iter().fold(builder, Builder::hlsl_api);
        let builder = if self.hlsl_row_major { builder.hlsl_row_major() } else { builder };
        let macros = self.macros.iter().map(|text| text.split_once('=').unwrap_or((text, "1")));
        macros.fold(
            self.include_dirs.iter().fold(builder, Builder::include_dir),
            |builder, (name, value)| builder.shader_define(name, value),
        )
    }
}

#[derive(Args)]
pub struct Schema {
    /// The schema file
    schema: PathBuf,
    #[command(flatten)]
    options: SchemaOptions,
}

impl Schema {
    pub fn builder(&self) -> Builder {
        self.options.builder().schema(&self.schema)
    }
}

#[derive(Args)]
pub struct SchemaOptions {
    /// Give a constant of the schema another value
    #[arg(long = "define", value_name = "NAME=VALUE", value_parser = define)]
    defines: Vec<(String, String)>,
    /// A folder in which to look for an import that is not beside its importer
    #[arg(long = "import-dir", value_name = "DIR")]
    import_dirs: Vec<PathBuf>,
}

impl SchemaOptions {
    pub fn builder(&self) -> Builder {
        let builder = self.import_dirs.iter().fold(Builder::new(), Builder::import_dir);
        self.defines.iter().fold(builder, |builder, (name, value)| builder.define(name, value))
    }
}

fn define(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn target(text: &str) -> Result<Target, &'static str> {
    text.parse().map_err(
        |_| "the targets are rust, typescript, cpp, wgsl, wesl, glsl, glsl-es, hlsl and spirv",
    )
}

fn hlsl_api(text: &str) -> Result<HlslApi, &'static str> {
    text.parse().map_err(|_| "the APIs are direct3d, vulkan and vulkan-scalar")
}

fn distance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (1e-18..=1e18).contains(number))
        .ok_or("it must be a number from 1e-18 to 1e18")
}
