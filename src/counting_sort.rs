//! The counting sort, which groups items by a small whole number such as their cell.

/// Sorts `items` by their keys, which must be below `keys`. Those of key `k` end in `sorted[starts[k]..starts[k + 1]]`,
/// in reverse order.
#[inline]
pub fn counting_sort<T: Copy + Default>(
    items: impl Iterator<Item = (usize, T)> + Clone,
    keys: usize,
    starts: &mut Vec<u32>,
    sorted: &mut Vec<T>,
) {
    starts.clear();
    starts.resize(keys + 1, 0);
    items.clone().for_each(|(key, _)| starts[key] += 1);
    // Each key's start is first put at its end, and moves down as its items are placed.
    let mut total = 0;
    for start in starts.iter_mut() {
        total += *start;
        *start = total;
    }
    sorted.resize(total as usize, T::default());
    for (key, item) in items {
        starts[key] -= 1;
        sorted[starts[key] as usize] = item;
    }
}
