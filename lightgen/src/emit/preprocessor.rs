//! What the languages with C's preprocessor print alike.

use super::job::Job;
use super::text::STAMP_NOTE;

/// Stops unless each linked schema's output is the one that was linked, and stamps this one.
pub(super) fn stamps(job: &Job<'_>) -> String {
    let checks = job.layout.links.iter().map(|link| {
        format!(
            "#ifndef {}\n#error \"{}\"\n#endif\n\n",
            link.stamp(),
            link.mismatch(job.origin.stem())
        )
    });
    format!("{}// {STAMP_NOTE}\n#define {}\n", checks.collect::<String>(), job.stamp())
}
