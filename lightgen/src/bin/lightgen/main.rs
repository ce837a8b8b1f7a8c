//! The `lightgen` command.

mod arguments;
mod check;
mod depfile;
mod diff;
mod generate;
mod init;
mod watch;

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use arguments::{Cli, Command, Import, Pack, Plot};
use clap::{CommandFactory, Parser};
use lightgen::commands::Answer;
use lightgen::{Builder, Diagnostic, commands};

const DRIFT: u8 = 1;
const BAD_INPUT: u8 = 2;

enum Failure {
    Schema(lightgen::Error),
    Other(String),
}

impl From<lightgen::Error> for Failure {
    fn from(error: lightgen::Error) -> Self {
        Self::Schema(error)
    }
}

fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Init { folder, host } => {
            init::run(&folder.unwrap_or_default(), host).and_then(|steps| finish(&steps))
        }
        Command::JsonSchema => finish(include_str!("../../../lightgen.schema.json")),
        Command::Cmake => finish(include_str!("../../../cmake/Lightgen.cmake")),
        Command::Completions { shell } => completions(shell),
        Command::Generate(arguments) => generate::run(&arguments),
        Command::Layout { schema, placed: true, .. } => {
            show(commands::placed_schema(&schema.builder()))
        }
        Command::Layout { schema, json, .. } => {
            show(commands::layout_report(&schema.builder(), json))
        }
        Command::Check(arguments) => check::run(&arguments),
        Command::Import(arguments) => import(arguments),
        Command::Pack(arguments) => pack(&arguments),
        Command::Plot(arguments) => plot(arguments),
        Command::Unpack { schema, buffer, file } => {
            show(commands::unpack(&schema.builder(), &buffer, &file))
        }
    };
    result.unwrap_or_else(|failure| {
        match failure {
            Failure::Schema(error) => complain(format_args!("{error:#}")),
            Failure::Other(message) => complain(format_args!("error: {message}")),
        }
        BAD_INPUT.into()
    })
}

fn import(
    Import { shaders, preprocessing, only, shared, out }: Import,
) -> Result<ExitCode, Failure> {
    out.as_deref().map(commands::refuse_shader_as_schema).transpose()?;
    let builder = preprocessing.apply(Builder::new());
    let answer = match &shaders[..] {
        [shader] if !shader.is_dir() && only.is_empty() && !shared => {
            commands::import(&builder, shader)
        }
        _ => {
            let folder = out.as_ref().map(|own| own.with_file_name("")).unwrap_or_default();
            let limit = commands::Limit { names: only, is_shared: shared };
            commands::import_engine(&shaders.iter().fold(builder, Builder::check), &limit, &folder)
        }
    };
    match out {
        Some(out) => save(answer?, &out),
        None => show(answer),
    }
}

fn pack(Pack { schema, buffer, values, out }: &Pack) -> Result<ExitCode, Failure> {
    let mut answer = commands::pack(&schema.builder(), buffer, values)?;
    answer.inputs.push(values.clone());
    save(answer, out)
}

fn plot(Plot { schema, falloffs, out, kind, fields, distance }: Plot) -> Result<ExitCode, Failure> {
    save(
        commands::plot(&schema.builder(), &commands::Plot { falloffs, kind, fields, distance })?,
        &out,
    )
}

fn save(
    Answer { content, warnings, inputs }: Answer<impl AsRef<[u8]>>,
    out: &Path,
) -> Result<ExitCode, Failure> {
    warn(&warnings);
    commands::save(out, content.as_ref(), &inputs)?;
    Ok(ExitCode::SUCCESS)
}

fn show(answer: Result<Answer<impl Display>, lightgen::Error>) -> Result<ExitCode, Failure> {
    let Answer { content, warnings, .. } = answer?;
    warn(&warnings);
    finish(&content)
}

fn completions(shell: clap_complete::Shell) -> Result<ExitCode, Failure> {
    // It would panic if it wrote to a closed pipe itself.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lightgen", &mut script);
    finish(&String::from_utf8_lossy(&script))
}

fn finish(text: &(impl Display + ?Sized)) -> Result<ExitCode, Failure> {
    print(text).map(|()| ExitCode::SUCCESS)
}

/// A reader that stops early, as `head` does, is no failure.
fn print(text: &(impl Display + ?Sized)) -> Result<(), Failure> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    match write!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Other(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

fn warn(warnings: &[Diagnostic]) {
    warnings.iter().for_each(|warning| complain(format_args!("{warning:#}\n")));
}

/// Colours are dropped unless a terminal wants them. If stderr fails there is no one left to tell.
fn complain(message: std::fmt::Arguments<'_>) {
    _ = writeln!(anstream::stderr(), "{message}");
}
