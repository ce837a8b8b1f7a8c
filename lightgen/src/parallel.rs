//! Work on every core.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// What a main thread has on Linux.
const STACK_SIZE: usize = 8 << 20;

/// The items of greatest `cost` start first, so that no core is left with one at the end.
pub(crate) fn map<T: Sync, U: Send + Sync>(
    items: &[T],
    cost: impl Fn(&T) -> u64,
    work: impl Fn(&T) -> U + Sync,
) -> Vec<U> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_cached_key(|index| Reverse(cost(&items[*index])));
    let results: Vec<OnceLock<U>> = items.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let worker = || {
        while let Some(&index) = order.get(next.fetch_add(1, Ordering::Relaxed)) {
            results[index].get_or_init(|| work(&items[index]));
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread::available_parallelism().map_or(1, usize::from).min(items.len()) {
            // A thread that cannot start leaves its share to the others.
            _ = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, worker);
        }
        worker();
    });
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
