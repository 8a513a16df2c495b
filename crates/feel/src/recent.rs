//! The latest few of something, and how many there have been.

use std::collections::VecDeque;

#[derive(Debug)]
pub(crate) struct Recent<T, const MOST: usize> {
    items: VecDeque<T>,
    total: u64,
}

impl<T, const MOST: usize> Default for Recent<T, MOST> {
    fn default() -> Self {
        Self { items: VecDeque::new(), total: 0 }
    }
}

impl<T, const MOST: usize> Recent<T, MOST> {
    pub fn push(&mut self, item: T) {
        if self.items.len() == MOST {
            self.items.pop_front();
        }
        self.items.push_back(item);
        self.total += 1;
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// The kept items, oldest first, each with its sequence number, which counts from 1.
    pub fn numbered(&self) -> impl Iterator<Item = (u64, &T)> {
        (self.total + 1 - self.items.len() as u64..).zip(&self.items)
    }
}
