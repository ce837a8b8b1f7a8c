//! lightgen among real build tools. Make and Ninja rebuild when they must, and then settle.

mod compiled;
mod project;

use std::fs;

pub use project::Project;

const COMMAND: &str = "lightgen generate s.toml --out gen --depfile gen.d";

fn make(target: &str, command: &str) -> Option<Project> {
    let project = Project::new("make")?;
    project.write("Makefile", &format!("{target}:\n\t{command}\n-include gen.d\n"));
    Some(project)
}

/// `keys` are further lines of the rule.
fn ninja(outputs: &str, command: &str, keys: &str) -> Option<Project> {
    let project = Project::new("ninja")?;
    let rule = format!("rule lg\n  command = {command}\n  depfile = gen.d\n  restat = 1\n{keys}");
    project.write("build.ninja", &format!("{rule}build {outputs}: lg\n"));
    Some(project)
}

fn import(project: &Project, path: &str) {
    let buffer = "buffer.B = { space = 'uniform', fields = ['a: array<vec4f, N>'] }";
    project.write("s.toml", &format!("import = [{path:?}]\n{buffer}"));
}

/// Changes an import, edits it to no effect, and renames it. `rust` is the generated module.
fn follow_an_import(project: &Project, path: &str, rust: &str) {
    project.write(path, "const.N = 2");
    import(project, path);
    project.assert_rebuilds_and_settles();

    project.write(path, "const.N = 3");
    project.assert_rebuilds_and_settles();
    assert!(project.read(rust).contains("const N: usize = 3;"));

    project.write(path, "const.N = 3  # The output stays the same.");
    project.assert_rebuilds_and_settles();

    fs::rename(project.path(path), project.path("renamed.toml")).unwrap();
    import(project, "renamed.toml");
    project.assert_rebuilds_and_settles();
}

#[test]
fn make_follows_imports_whichever_output_is_its_target() {
    for target in ["gen/s.rs", "gen/s.wgsl", "gen/s/B.glsl"] {
        let Some(project) = make(target, COMMAND) else { return };
        follow_an_import(&project, "common.toml", "gen/s.rs");
    }
}

#[test]
fn ninja_follows_imports_whichever_outputs_it_declares() {
    for (outputs, keys) in [
        ("gen/s.rs", ""),
        ("gen/s.rs gen/s.wgsl gen/s/B.wgsl", ""),
        ("gen/s/B.glsl gen/s.wgsl", "  deps = gcc\n"),
    ] {
        let Some(project) = ninja(outputs, COMMAND, keys) else { return };
        follow_an_import(&project, "common.toml", "gen/s.rs");
    }
}

const AWKWARD: [&str; 9] = ["a b", "a:b", "a: b", "a=b", "a:=b", "#a", "$(a)", "50%", "[é]+{~}@,!"];

#[test]
fn make_reads_awkward_paths() {
    for name in AWKWARD.into_iter().chain(["a;b", "a|b", "a*b", "a?b", "it's \"a&b\""]) {
        let Some(project) = make("gen/s.rs", COMMAND) else { return };
        follow_an_import(&project, &format!("{name}/{name}.toml"), "gen/s.rs");
    }
}

#[test]
fn ninja_reads_awkward_paths() {
    for name in AWKWARD {
        let Some(project) = ninja("gen/s.rs", COMMAND, "") else { return };
        follow_an_import(&project, &format!("{name}/{name}.toml"), "gen/s.rs");
    }
}

#[test]
fn both_read_an_awkward_output_folder() {
    let command = COMMAND.replace("--out gen", "--out './k=v a:b/'");
    let projects =
        [make("k$(strip =)v\\ a\\:b/s.rs", &command), ninja("k=v$ a$:b/s.rs", &command, "")];
    for project in projects.into_iter().flatten() {
        follow_an_import(&project, "common.toml", "k=v a:b/s.rs");
    }
}

#[test]
fn both_follow_a_folder_of_schemas() {
    let command = COMMAND.replace("s.toml", "schemas");
    for project in
        [make("gen/a.rs", &command), ninja("gen/a.rs", &command, "")].into_iter().flatten()
    {
        project.write("schemas/a.toml", "const.A = 1");
        project.assert_rebuilds_and_settles();
        project.write("schemas/b.toml", "const.B = 1");
        project.assert_rebuilds_and_settles();
        assert!(project.path("gen/b.rs").exists());
        fs::remove_file(project.path("schemas/b.toml")).unwrap();
        project.assert_rebuilds_and_settles();
    }
}

#[test]
fn an_unchanged_output_keeps_its_time_under_ninja() {
    let Some(project) = ninja("gen/s.rs", COMMAND, "") else { return };
    project.write("s.toml", "const.A = 1");
    project.build();
    let before = project.modified("gen/s.rs");
    project.write("s.toml", "const.A = 1  # The output stays the same.");
    project.assert_rebuilds_and_settles();
    assert_eq!(project.modified("gen/s.rs"), before);
}

#[test]
fn a_path_that_ninja_cannot_read_is_warned_of() {
    let Some(project) = ninja("gen/s.rs", COMMAND, "") else { return };
    project.write("a;b.toml", "const.N = 2");
    import(&project, "a;b.toml");
    assert!(project.build().contains("Ninja may misread \"a;b.toml\""));
}

#[test]
fn the_manuals_rules_work() {
    for (tool, file) in [("make", "Makefile"), ("ninja", "build.ninja")] {
        let Some(project) = Project::new(tool) else { continue };
        let rules = &crate::manual::blocks("docs/running.md", tool)[0];
        project.write(file, &rules.replace("scene", "s"));
        follow_an_import(&project, "common.toml", "gen/s.rs");
    }
}
