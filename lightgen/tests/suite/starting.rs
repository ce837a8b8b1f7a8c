//! What a new user meets first.

use crate::scratch::{Run, Scratch};

#[test]
fn the_steps_that_init_prints_work() {
    let scratch = Scratch::with_schema("");
    let steps = scratch.ok("init gpu/schema");
    let commands: Vec<_> =
        steps.lines().filter_map(|line| line.trim().strip_prefix("lightgen ")).collect();
    for command in commands {
        let run = scratch.run(command);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    }
    assert!(scratch.read("generated/lights.wgsl").contains("fn lighting_irradiance("));
}

#[test]
fn the_steps_for_typescript_work_too() {
    let scratch = Scratch::with_schema("");
    let steps = scratch.ok("init --host typescript");
    for command in steps.lines().filter_map(|line| line.trim().strip_prefix("npx lightgen ")) {
        let run = scratch.run(command);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    }
    let module = scratch.read("generated/lights.ts");
    assert!(
        ["function packScene(", "SCENE_WGSL", "SCENE_GLSL_ES"]
            .iter()
            .all(|own| module.contains(own))
    );
}

#[test]
fn the_steps_for_cpp_work_too() {
    let scratch = Scratch::with_schema("");
    let steps = scratch.ok("init --host cpp");
    for command in steps.lines().filter_map(|line| line.trim().strip_prefix("lightgen ")) {
        scratch.ok(command);
    }
    assert!(scratch.read("generated/lights.hpp").contains("struct Scene {"));
    assert!(scratch.ok("cmake").contains("function(lightgen_generate"));
}

#[test]
fn a_new_host_says_which_buffers_it_is_not_given() {
    let scratch = Scratch::with_schema(
        "buffer.Old = { space = 'uniform', targets = ['rust', 'wgsl'], fields = ['x: f32'] }",
    );
    let run = scratch.run("generate scene.toml --target typescript --out out");
    assert!(run.status == 0 && run.stderr.contains("no TypeScript is generated for buffer `Old`"));
}

#[test]
fn init_never_replaces_a_schema() {
    let scratch = Scratch::with_schema("");
    scratch.ok("init");
    scratch.write("lights.toml", "# mine");
    scratch.refuses("init", "`lights.toml` is already there");
    assert_eq!(scratch.read("lights.toml"), "# mine");
}

#[test]
fn every_command_has_an_example_completions_and_a_line_in_the_manual() {
    let scratch = Scratch::with_schema("");
    let help = scratch.ok("--help");
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|command| *command != "help").collect();
    assert!(commands.contains(&"generate"));
    let scripts = ["bash", "zsh", "fish", "powershell"]
        .map(|shell| scratch.ok(&format!("completions {shell}")));
    let manual = std::fs::read_to_string("../docs/running.md").unwrap();
    for command in commands {
        assert!(
            scratch
                .ok(&format!("{command} --help"))
                .contains(&format!("Example:\n  lightgen {command}"))
        );
        assert!(scripts.iter().all(|script| script.contains(command)));
        assert!(manual.contains(&format!("\nlightgen {command}")), "{command}");
    }
}

/// `script` gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn colour_follows_the_terminal_and_no_color() {
    let scratch = Scratch::with_schema("[oops]");
    let has_colour = |wrapper: &[&str], no_color: &str| {
        let mut command = scratch.command(wrapper, "layout scene.toml");
        command
            .env("NO_COLOR", no_color)
            .env("TERM", "xterm")
            .env_remove("CLICOLOR")
            .env_remove("CLICOLOR_FORCE");
        let run = Run::of(&mut command);
        let text = run.stdout + &run.stderr;
        assert!(text.contains("unknown key"), "{text}");
        text.contains('\u{1b}')
    };
    let terminal = ["sh", "-c", "script --quiet --command \"'$0' $*\" /dev/null"];
    assert!(has_colour(&terminal, "") && !has_colour(&terminal, "1") && !has_colour(&[], ""));
}
