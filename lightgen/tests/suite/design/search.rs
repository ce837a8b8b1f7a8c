//! An exhaustive search for the least room that some slots need.

use std::collections::HashSet;

/// Whether slots fit in `room` bits, if any may be split anywhere. Each is a set of kinds, as a
/// mask, and its bits. A bit holds any slots that have no kind in common.
pub fn fits(slots: &[(u32, u32)], room: u32) -> bool {
    let subsets = || {
        (1..1_u32 << slots.len())
            .map(|set| (0..slots.len()).filter(|index| set >> index & 1 == 1).collect::<Vec<_>>())
    };
    let all_pairs = |set: &[usize], meet: bool| {
        set.iter().all(|a| set.iter().all(|b| a == b || (slots[*a].0 & slots[*b].0 != 0) == meet))
    };
    let mut search = Search {
        sharers: subsets().filter(|set| all_pairs(set, false)).collect(),
        rivals: subsets().filter(|set| all_pairs(set, true)).collect(),
        failed: HashSet::new(),
    };
    search.sharers.sort_by_key(|set| std::cmp::Reverse(set.len()));
    search.fits(slots.iter().map(|(_, bits)| *bits).collect(), room)
}

struct Search {
    /// The sets of slots that can share a bit.
    sharers: Vec<Vec<usize>>,
    /// The sets in which no two can.
    rivals: Vec<Vec<usize>>,
    failed: HashSet<(Vec<u32>, u32)>,
}

impl Search {
    fn fits(&mut self, left: Vec<u32>, room: u32) -> bool {
        let Some(first) = left.iter().position(|bits| *bits > 0) else { return true };
        let is_hopeless =
            self.rivals.iter().any(|set| set.iter().map(|slot| left[*slot]).sum::<u32>() > room);
        if is_hopeless || !self.failed.insert((left.clone(), room)) {
            return false;
        }
        let choices = self
            .sharers
            .iter()
            .filter(|set| set.contains(&first) && set.iter().all(|slot| left[*slot] > 0));
        choices.cloned().collect::<Vec<_>>().iter().any(|set| {
            let mut left = left.clone();
            set.iter().for_each(|slot| left[*slot] -= 1);
            self.fits(left, room - 1)
        })
    }
}

/// Five slots in a ring, each of which meets its neighbours, need 2.5 times one's bits.
#[test]
fn it_finds_what_no_bound_on_pairs_shows() {
    let ring = [0b00011, 0b00110, 0b01100, 0b11000, 0b10001].map(|kinds| (kinds, 4));
    assert!(fits(&ring, 10) && !fits(&ring, 9));
}
