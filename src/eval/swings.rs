//! Plays an actor's springs from their blocks.

use std::collections::HashMap;
use std::sync::Arc;

use crate::anim::{Poser, Swings};
use crate::base::ids::ObjectId;
use crate::scene::{Objects, Springs};

/// The blocks that a frame last used. Asking `Blocks` takes a lock, which would cost a crowd more than its springs do.
#[derive(Default)]
pub struct SwingCache {
    /// The two blocks of a cross-fade have a place each.
    blocks: HashMap<ObjectId, [Option<HeldBlock>; 2]>,
}

type HeldBlock = (usize, Arc<Swings>);

fn place_of(block: usize) -> usize {
    block / 2 % 2
}

impl SwingCache {
    /// Bakes the blocks that `t` needs, unless another thread has begun to.
    pub fn prepare(&self, objects: &Objects, actor: ObjectId, springs: &Springs, t: f64) {
        let mix = springs.layout.mix_at(t);
        let block = mix.next.map_or(mix.block, |(next, _)| next);
        let held = self.blocks.get(&actor).and_then(|held| held[place_of(block)].as_ref());
        if held.is_none_or(|&(number, _)| number != block) {
            springs.blocks.prepare(objects, block);
        }
    }

    pub fn apply(
        &mut self,
        objects: &Objects,
        actor: ObjectId,
        springs: &Springs,
        t: f64,
        poser: &mut Poser,
    ) {
        let mix = springs.layout.mix_at(t);
        let held = self.blocks.entry(actor).or_default();
        for block in [mix.block].into_iter().chain(mix.next.map(|(next, _)| next)) {
            let place = &mut held[place_of(block)];
            if place.as_ref().is_none_or(|&(number, _)| number != block) {
                *place = Some((block, springs.blocks.get(objects, block)));
            }
        }
        let swings_of = |block: usize| held[place_of(block)].as_ref().expect("it was just set").1.at(t);
        let from = swings_of(mix.block);
        let Some((next, weight)) = mix.next else { return springs.rig.apply(poser, from) };
        let to = swings_of(next);
        // Taking the shorter arc would flip the blend whenever two opposite swings passed half a turn apart.
        springs.rig.apply(poser, |joint| from(joint) * (1.0 - weight) + to(joint) * weight);
    }
}
