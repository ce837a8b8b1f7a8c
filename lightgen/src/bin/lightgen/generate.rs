//! `lightgen generate`.

use std::process::ExitCode;

use lightgen::{Builder, commands};

use crate::arguments::Generate;
use crate::depfile::{Depfile, Tool};
use crate::{DRIFT, Failure, complain, diff, print, warn, watch};

pub fn run(arguments: &Generate) -> Result<ExitCode, Failure> {
    let builder = arguments.schemas.iter().fold(arguments.options.builder(), Builder::schema);
    let builder = arguments.targets.iter().copied().fold(builder, Builder::target);
    if arguments.watch {
        watch::run(&builder, &arguments.out);
    }
    let output = builder.generate()?;
    warn(output.warnings());

    if arguments.check {
        let changes = output.changes(&arguments.out)?;
        if changes.is_empty() {
            return Ok(ExitCode::SUCCESS);
        }
        print(&changes.iter().map(diff::show).collect::<String>())?;
        let files = if changes.len() == 1 { "file is" } else { "files are" };
        complain(format_args!(
            "{} generated {files} stale; run this again without --check",
            changes.len()
        ));
        return Ok(DRIFT.into());
    }
    let Some(path) = &arguments.depfile else {
        warn(commands::write_output(&output, &arguments.out, None)?.as_slice());
        return Ok(ExitCode::SUCCESS);
    };
    let tool = arguments.depfile_for.unwrap_or_else(Tool::running);
    let mut depfile = Depfile::new(tool, &output, &arguments.out);
    if let Some(target) = &arguments.depfile_target {
        depfile = depfile.only_for(target, &output, &arguments.out).map_err(Failure::Other)?;
    }
    let text = depfile.text().map_err(Failure::Other)?;
    warn(commands::write_output(&output, &arguments.out, Some((path, &text)))?.as_slice());
    depfile.warning().inspect(|warning| complain(format_args!("warning: {warning}")));
    depfile.mark_fresh().map_err(Failure::Other)?;
    Ok(ExitCode::SUCCESS)
}
