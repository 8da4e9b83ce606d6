//! A stable sort that is compiled once. Each use of the standard one adds to the build time.

/// Returns the indices of `keys` in ascending order of key. A key has at most 96 bits.
#[inline(never)]
pub fn sort_indices(mut keys: Vec<i128>) -> Vec<u32> {
    for (index, key) in (0..).zip(&mut keys) {
        *key = *key << 32 | index;
    }
    keys.sort_unstable();
    keys.into_iter().map(|key| key as u32).collect()
}

/// Sorts `items` by ascending key. `get_key` is called once for each item, in order.
pub fn sort_items<T>(items: &mut Vec<T>, get_key: impl FnMut(&T) -> i128) {
    let order = sort_indices(items.iter().map(get_key).collect());
    let mut slots: Vec<_> = items.drain(..).map(Some).collect();
    items.extend(order.into_iter().filter_map(|index| slots[index as usize].take()));
}
