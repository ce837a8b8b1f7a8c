//! Fits slots into rows of 128 bits. Two may share a bit if no kind has both.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

pub(super) const ROW: u32 = u128::BITS;
/// Up to this many groups are tried in every order.
const MOST_PERMUTED: usize = 6;

/// A slot. Its `bits` are whole columns, and those are whole codes.
pub(super) struct Item {
    pub kinds: BTreeSet<usize>,
    pub bits: u32,
    pub column: u32,
    pub code: u32,
}

pub(super) struct Spot {
    pub row: usize,
    pub bits: Range<u32>,
}

/// What is kept in one piece.
#[derive(Clone, Copy)]
enum Grain {
    Column,
    Code,
    Bit,
}

/// The items that the same kinds have, by position.
type Group<'a> = (&'a BTreeSet<usize>, Vec<usize>);

/// The number of rows, and each item's spots. `items` are in order of name.
pub(super) fn fit(items: &[&Item]) -> (usize, Vec<Vec<Spot>>) {
    let (rows, order) = best_order(items);
    let attempt = |grains: &[Grain]| {
        let (mut board, mut spots) = (Board::new(rows), Vec::new());
        spots.resize_with(items.len(), Vec::new);
        for &index in &order {
            let Item { kinds, .. } = items[index];
            let found =
                grains.iter().find_map(|grain| find(items[index], *grain, board.free(kinds)))?;
            board.take(kinds, &found);
            spots[index] = found;
        }
        Some(spots)
    };
    // The rows were counted with the last way, so it cannot fail.
    (
        rows,
        attempt(&[Grain::Column, Grain::Code, Grain::Bit])
            .or_else(|| attempt(&[Grain::Bit]))
            .unwrap_or_default(),
    )
}

/// The first order that needs fewest rows when any slot may be split anywhere.
fn best_order(items: &[&Item]) -> (usize, Vec<usize>) {
    let mut sorted: Vec<usize> = (0..items.len()).collect();
    sorted.sort_by_key(|index| (Reverse(items[*index].kinds.len()), Reverse(items[*index].bits)));
    let mut groups: Vec<Group<'_>> = Vec::new();
    for index in sorted {
        match groups.iter_mut().find(|(kinds, _)| **kinds == items[index].kinds) {
            Some((_, members)) => members.push(index),
            None => groups.push((&items[index].kinds, vec![index])),
        }
    }
    // What every kind has can share nothing, and what one has fills any gap.
    let kind_count = items.iter().flat_map(|item| &item.kinds).collect::<BTreeSet<_>>().len();
    let start = groups.iter().take_while(|(kinds, _)| kinds.len() == kind_count).count();
    let shared =
        start..start + groups[start..].iter().take_while(|(kinds, _)| kinds.len() > 1).count();
    let mut orders = vec![groups.iter().collect::<Vec<_>>()];
    for position in shared.clone().filter(|_| shared.len() <= MOST_PERMUTED) {
        let choices = orders.iter().flat_map(|order| {
            (position..shared.end).map(move |chosen| {
                let mut order = order.clone();
                order[position..=chosen].rotate_right(1);
                order
            })
        });
        orders = choices.collect();
    }
    let measured = orders.iter().map(|order| (rows_needed(order, items), order));
    let (rows, order) =
        measured.min_by_key(|(rows, _)| *rows).map_or((1, &[][..]), |(rows, order)| (rows, order));
    (rows, order.iter().flat_map(|(_, members)| members.clone()).collect())
}

fn rows_needed(order: &[&Group<'_>], items: &[&Item]) -> usize {
    let total: u32 = items.iter().map(|item| item.bits).sum();
    let (mut board, mut rows) = (Board::new(total.div_ceil(ROW) as usize), 1);
    for (kinds, members) in order {
        let spots =
            lowest(members.iter().map(|index| items[*index].bits).sum(), &board.free(kinds))
                .unwrap_or_default();
        rows = spots.iter().map(|spot| spot.row + 1).fold(rows, usize::max);
        board.take(kinds, &spots);
    }
    rows
}

/// The bits that each kind has used.
struct Board {
    rows: usize,
    taken: HashMap<usize, Vec<u128>>,
}

impl Board {
    fn new(rows: usize) -> Self {
        Self { rows, taken: HashMap::new() }
    }

    fn free(&self, kinds: &BTreeSet<usize>) -> Vec<u128> {
        let mut free = vec![u128::MAX; self.rows];
        for taken in kinds.iter().filter_map(|kind| self.taken.get(kind)) {
            free.iter_mut().zip(taken).for_each(|(free, taken)| *free &= !taken);
        }
        free
    }

    fn take(&mut self, kinds: &BTreeSet<usize>, spots: &[Spot]) {
        for kind in kinds {
            let taken = self.taken.entry(*kind).or_insert_with(|| vec![0; self.rows]);
            spots.iter().for_each(|spot| taken[spot.row] |= mask(&spot.bits));
        }
    }
}

fn mask(bits: &Range<u32>) -> u128 {
    u128::MAX.unbounded_shr(ROW - bits.len() as u32) << bits.start
}

fn find(item: &Item, grain: Grain, mut free: Vec<u128>) -> Option<Vec<Spot>> {
    let length = match grain {
        Grain::Column => item.column,
        Grain::Code => item.code,
        Grain::Bit => return lowest(item.bits, &free),
    };
    // So that a built-in can unpack it where it lies.
    let step = if length > u32::BITS {
        u32::BITS
    } else if item.code.is_power_of_two() {
        item.code
    } else {
        1
    };
    let starts = (0..=ROW - length)
        .step_by(step as usize)
        .filter(|start| length > u32::BITS || start % u32::BITS + length <= u32::BITS);
    let spots = (0..item.bits / length).map(|_| {
        let roomy = free.iter_mut().enumerate().filter(|(_, free)| free.count_ones() >= length);
        roomy.into_iter().find_map(|(row, free)| {
            let bits = starts
                .clone()
                .map(|start| start..start + length)
                .find(|bits| *free & mask(bits) == mask(bits))?;
            *free &= !mask(&bits);
            Some(Spot { row, bits })
        })
    });
    spots.collect()
}

/// The lowest `count` free bits.
fn lowest(mut count: u32, free: &[u128]) -> Option<Vec<Spot>> {
    let mut spots = Vec::new();
    for (row, mut free) in free.iter().copied().enumerate() {
        while free != 0 && count > 0 {
            let start = free.trailing_zeros();
            let bits = start..start + (free >> start).trailing_ones().min(count);
            (free, count) = (free & !mask(&bits), count - bits.len() as u32);
            spots.push(Spot { row, bits });
        }
    }
    (count == 0).then_some(spots)
}
