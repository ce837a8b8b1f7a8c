//! `lightgen plot`.

use std::fs;

use crate::scratch::Scratch;

fn ohao() -> Scratch {
    Scratch::with_schema(&fs::read_to_string("../schema/ohao.toml").unwrap())
}

#[test]
fn the_picture_in_the_docs_is_fresh() {
    let scratch = ohao();
    scratch.ok("plot scene.toml forward deferred --out plot.svg");
    assert!(scratch.read("plot.svg") == fs::read_to_string("../docs/falloff.svg").unwrap());
}

#[test]
fn curves_pass_through_the_formulas_values() {
    let scratch = ohao();
    scratch.ok(
        "plot scene.toml forward --set innerConeAngle=0 --set outerConeAngle=60 --out plot.svg",
    );
    // The axis is 340 wide for 90 degrees, and 260 high.
    let cone = (30_f64.to_radians().cos() - 0.5) / 0.5;
    let point = format!(" {:.1},{:.1} ", 340.0 / 3.0, 260.0 * (1.0 - cone));
    let svg = scratch.read("plot.svg");
    assert!(svg.contains(&point) && svg.contains("outerConeAngle = 60"), "{point}");
}

#[test]
fn mistakes_are_named_and_write_nothing() {
    let scratch = ohao();
    scratch.refuses("plot scene.toml froward --out plot.svg", "did you mean `forward`?");
    scratch.refuses("plot scene.toml --set rang=2 --out plot.svg", "did you mean `range`?");
    scratch.refuses("plot scene.toml --kind Directional --out plot.svg", "no point or spot");
    assert!(!scratch.has("plot.svg"));
}
