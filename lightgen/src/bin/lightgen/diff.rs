//! What `--check` shows for a stale file.

use std::time::Duration;

use lightgen::Change;
use similar::TextDiff;

/// After this the diff is still correct, only longer than it need be.
const PATIENCE: Duration = Duration::from_secs(1);

pub fn show(change: &Change<'_>) -> String {
    let path = change.path().display().to_string();
    let (old, new) = match (change.found(), change.expected()) {
        (Some(old), Some(new)) => (old, new),
        (None, _) => return format!("{path} is missing\n"),
        (_, None) => return format!("{path} is no longer generated\n"),
    };
    let (Ok(old), Ok(new), false) = (str::from_utf8(old), str::from_utf8(new), new.contains(&0))
    else {
        return format!("{path} differs\n");
    };
    if old.lines().eq(new.lines()) {
        return format!(
            "{path} differs only in line endings; give it `eol=lf` in .gitattributes\n"
        );
    }
    let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old, new);
    diff.unified_diff().header(&path, &format!("{path} (regenerated)")).to_string()
}
