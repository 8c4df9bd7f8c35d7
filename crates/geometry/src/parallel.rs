//! The one place that knows whether rayon is there.

/// Runs both tasks, at once if there are `items` enough to pay for a thread.
pub(crate) fn join<A: Send, B: Send>(
    items: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    #[cfg(feature = "rayon")]
    if items >= 1024 {
        return rayon::join(a, b);
    }
    let _ = items;
    (a(), b())
}

/// Maps chunks of `items` (each with its offset) and merges the results in order. The chunks do
/// not depend on the number of threads, so neither does the result.
pub(crate) fn map_reduce<T: Send, R: Send>(
    items: &mut [T],
    offset: usize,
    map: &(impl Fn(usize, &mut [T]) -> R + Sync),
    merge: &(impl Fn(R, R) -> R + Sync),
) -> R {
    let count = items.len();
    if count <= 1 << 14 {
        return map(offset, items);
    }
    let (left, right) = items.split_at_mut(count / 2);
    let (a, b) = join(
        count,
        || map_reduce(left, offset, map, merge),
        || map_reduce(right, offset + count / 2, map, merge),
    );
    merge(a, b)
}
