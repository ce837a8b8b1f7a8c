//! Times the sample's passes with the 64-byte and the 32-byte light. `tests/bench/run shading` starts it.

use std::time::Instant;

use lightgen_renderer::{Renderer, Result, Stage, Uploads, default_lights};

const ROUNDS: usize = 15;

type Pass = fn(&Renderer, &Uploads) -> Result<()>;

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<()> {
    let (renderer, mut stage) = (Renderer::new()?, Stage::new(default_lights(4096)?, [880, 400]));
    stage.view.turn = 0.0;
    let full = Uploads::new(&renderer, &stage)?;
    stage.view.is_compact = true;
    let compact = Uploads::new(&renderer, &stage)?;
    println!("On {}\n\n| Pass | 64-byte light | 32-byte light | Ratio |\n|-|-|-|-|", renderer.name);
    for (name, pass) in
        [("Move and cull", Renderer::move_and_cull as Pass), ("Shade", Renderer::draw)]
    {
        let seconds = |uploads| {
            let start = Instant::now();
            pass(&renderer, uploads).map(|()| start.elapsed().as_secs_f64())
        };
        let rounds = (0..ROUNDS).map(|_| Ok([seconds(&full)?, seconds(&compact)?]));
        let rounds = rounds.collect::<Result<Vec<_>>>()?;
        let [wide, narrow] =
            [0, 1].map(|index| 1e3 * median(rounds.iter().map(|own| own[index]).collect()));
        let ratio = median(rounds.iter().map(|[wide, narrow]| narrow / wide).collect());
        println!("| {name} | {wide:.0} ms | {narrow:.0} ms | {ratio:.2} |");
    }
    Ok(())
}
