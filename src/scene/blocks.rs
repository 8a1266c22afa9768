//! A bake that is made a block of the film at a time, as it is needed.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread::{self, ThreadId};

use super::Objects;

/// A thread keeps this many blocks, so that going to and fro across a border bakes nothing again.
const HELD_BY_A_THREAD: usize = 2;
/// This bounds what threads leave behind when they end.
const MAX_HELD: usize = 256;

/// Makes the block with this number. The result must depend on nothing else, since a block may be made many times.
pub trait Bake<T>: Fn(&Objects, usize) -> T + Send + Sync + RefUnwindSafe + UnwindSafe {}

impl<T, F: Fn(&Objects, usize) -> T + Send + Sync + RefUnwindSafe + UnwindSafe> Bake<T> for F {}

pub struct Blocks<T> {
    bake: Box<dyn Bake<T>>,
    /// From the least recently used. Threads that use one block share it.
    held: Mutex<Vec<Held<T>>>,
}

type Slot<T> = Arc<OnceLock<Arc<T>>>;

struct Held<T> {
    thread: ThreadId,
    number: usize,
    slot: Slot<T>,
}

impl<T> Blocks<T> {
    pub fn new(bake: impl Bake<T> + 'static) -> Self {
        Self { bake: Box::new(bake), held: Mutex::default() }
    }

    /// Bakes the block, or waits for the thread that is baking it.
    pub fn get(&self, objects: &Objects, number: usize) -> Arc<T> {
        let (slot, _) = self.hold(number);
        Arc::clone(slot.get_or_init(|| Arc::new((self.bake)(objects, number))))
    }

    /// Bakes the block, unless another thread has begun to.
    pub fn prepare(&self, objects: &Objects, number: usize) {
        let (_, is_new) = self.hold(number);
        if is_new {
            self.get(objects, number);
        }
    }

    /// The block's slot, and whether no thread held it.
    fn hold(&self, number: usize) -> (Slot<T>, bool) {
        let thread = thread::current().id();
        let mut all = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = all.iter().find(|held| held.number == number).map(|held| Arc::clone(&held.slot));
        let is_new = shared.is_none();
        let slot = shared.unwrap_or_default();

        all.retain(|held| (held.thread, held.number) != (thread, number));
        let is_by_thread = |held: &Held<T>| held.thread == thread;
        if all.iter().filter(|held| is_by_thread(held)).count() == HELD_BY_A_THREAD
            && let Some(oldest) = all.iter().position(is_by_thread)
        {
            all.remove(oldest);
        } else if all.len() == MAX_HELD {
            all.remove(0);
        }
        all.push(Held { thread, number, slot: Arc::clone(&slot) });
        (slot, is_new)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::base::ids::TiVec;

    #[test]
    fn a_thread_keeps_its_last_two_blocks_and_shares_them() {
        let bakes = AtomicUsize::new(0);
        let blocks = Blocks::new(move |_: &Objects, number| (number, bakes.fetch_add(1, Ordering::Relaxed)));
        let get = |number| *blocks.get(&TiVec::new(), number);
        assert_eq!([7, 8, 7, 9, 7, 8].map(get), [(7, 0), (8, 1), (7, 0), (9, 2), (7, 0), (8, 3)]);
        let elsewhere = thread::scope(|scope| scope.spawn(|| [7, 1, 2].map(get)).join().unwrap());
        assert_eq!(elsewhere, [(7, 0), (1, 4), (2, 5)]);
        assert_eq!(get(7), (7, 0));
    }
}
