//! Packing into a reused buffer.

mod lights;
mod structs;

use std::hint::black_box;
use std::time::Instant;

use crate::process::median;

/// Writes all of a buffer.
type Packer<'a> = &'a dyn Fn(&mut [u8]);

const COLUMNS: [&str; 7] =
    ["generated", "derived", "by hand", "crevice loop", "crevice Writer", "encase", "memcpy"];

pub fn run() {
    println!(
        "| Entries | By hand takes | {} |\n|{}",
        COLUMNS.join(" | "),
        "-|".repeat(COLUMNS.len() + 2)
    );
    for case in [structs::dense, structs::padded, lights::mixed] {
        [16, 1024, 100_000].into_iter().for_each(case);
    }
}

fn floats<const N: usize>(random: &mut fastrand::Rng) -> [f32; N] {
    [(); N].map(|()| random.f32())
}

fn put<const N: usize>(out: &mut [u8], at: usize, lanes: [f32; N]) {
    for (index, lane) in lanes.into_iter().enumerate() {
        out[at + 4 * index..][..4].copy_from_slice(&lane.to_le_bytes());
    }
}

/// Prints each packer's time as a ratio to the hand-written one's. They are in the order of `COLUMNS`.
fn race(name: &str, count: usize, size: usize, packers: &[Packer<'_>]) {
    const BY_HAND: usize = 2;
    let mut expected = vec![0; size];
    packers[BY_HAND](&mut expected);
    let mut out = vec![0; size];
    for (packer, column) in packers.iter().zip(COLUMNS) {
        // encase leaves old bytes in padding.
        out.fill(if column == "encase" { 0 } else { 0xCD });
        let allocations = allocation_counter::measure(|| packer(&mut out)).count_total;
        assert!(out == expected && allocations == 0, "{column} gave other bytes, or allocated");
    }

    let memcpy: Packer<'_> = &|out| out.copy_from_slice(black_box(&expected));
    let packers = [packers, &[memcpy]].concat();
    let rounds = rounds(&packers, 20_000_usize.div_ceil(count), &mut out);
    let ratio = |index: usize| median(rounds.iter().map(|round| round[index] / round[BY_HAND]));
    let mut cells: Vec<_> =
        (0..packers.len()).map(|index| format!("{:.2}", ratio(index))).collect();
    cells
        .splice(cells.len() - 1..cells.len() - 1, vec![String::new(); COLUMNS.len() - cells.len()]);
    println!(
        "| {count} {name} | {:.2} µs | {} |",
        1e6 * median(rounds.iter().map(|round| round[BY_HAND])),
        cells.join(" | ")
    );
}

/// The seconds that each packer takes in each round.
fn rounds(packers: &[Packer<'_>], repeats: usize, out: &mut [u8]) -> Vec<Vec<f64>> {
    let mut order: Vec<usize> = (0..packers.len()).collect();
    let mut random = fastrand::Rng::with_seed(0);
    let mut rounds = vec![vec![0.0; packers.len()]; 501];
    for round in &mut rounds {
        // What ran just before decides what the outer cache holds.
        random.shuffle(&mut order);
        for &index in &order {
            // Untimed, so that none finds another's input in the inner caches.
            packers[index](out);
            let start = Instant::now();
            (0..repeats).for_each(|_| black_box(packers[index])(black_box(&mut *out)));
            round[index] = start.elapsed().as_secs_f64() / repeats as f64;
        }
    }
    rounds
}
