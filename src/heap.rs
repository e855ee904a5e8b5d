//! Estimates of how much memory a value takes, for the budget of the watch caches.

/// Returns the memory that the allocator uses for a block of this size, with its header and padding.
pub fn block(bytes: usize) -> usize {
    if bytes == 0 { 0 } else { (bytes + 8).next_multiple_of(16).max(32) }
}

pub fn text(text: &str) -> usize {
    block(text.len())
}

/// Returns the memory of the items themselves, without what they point to.
pub fn list<T>(items: &[T]) -> usize {
    block(size_of_val(items))
}

/// Returns the memory of a vector that may have spare room, without what its items point to.
pub fn vector<T>(items: &Vec<T>) -> usize {
    block(items.capacity() * size_of::<T>())
}

pub fn texts(texts: &Vec<String>) -> usize {
    vector(texts) + texts.iter().map(|item| text(item)).sum::<usize>()
}

/// Returns the memory of an `Arc<T>`, without what the value points to.
pub fn shared<T>() -> usize {
    block(size_of::<T>() + 2 * size_of::<usize>())
}

/// Returns the memory of one entry in a map. A map may be half empty.
pub fn entry<K, V>() -> usize {
    2 * size_of::<(K, V)>()
}
