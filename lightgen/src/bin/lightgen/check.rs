//! `lightgen check`.

use std::process::ExitCode;

use lightgen::commands;

use crate::arguments::Check;
use crate::{BAD_INPUT, DRIFT, Failure, complain, print, warn};

pub fn run(arguments: &Check) -> Result<ExitCode, Failure> {
    let checked = commands::check(&arguments.builder(), arguments.style())?;
    warn(&checked.diagnostics);
    checked.notes.iter().for_each(|note| complain(format_args!("note: {note}")));
    print(&checked.content)?;
    Ok(if checked.is_incomplete {
        BAD_INPUT
    } else if checked.has_drift {
        DRIFT
    } else {
        0
    }
    .into())
}
