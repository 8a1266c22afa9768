//! A list that kernels append to without a branch for each item.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use super::LANES;

/// A kernel writes a whole register of items past the end, and then commits as many as it wants. The memory is
/// zeroed only when the list grows, so what lies past the end is stale.
#[derive(Default)]
pub struct LaneVec<T> {
    items: Vec<T>,
    len: usize,
}

impl<T: Pod> LaneVec<T> {
    /// The places after the last item.
    #[inline(always)]
    pub fn spare(&mut self) -> &mut [T; LANES] {
        if self.items.len() < self.len + LANES {
            self.grow();
        }
        self.items[self.len..].first_chunk_mut().expect("it has just grown")
    }

    #[cold]
    fn grow(&mut self) {
        self.items.resize(self.len + 16 * LANES, T::zeroed());
    }

    /// Makes the next `count` places after the last item part of the list.
    #[inline(always)]
    pub fn commit(&mut self, count: usize) {
        self.len += count;
    }

    pub fn push(&mut self, item: T) {
        self.spare()[0] = item;
        self.commit(1);
    }

    /// The items stay in memory, so `commit` can bring them back.
    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl<T> Deref for LaneVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for LaneVec<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}
