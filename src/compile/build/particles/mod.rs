//! Reads `particles`, once the objects are built. Gives the emitters, with their presets applied and their names resolved.

mod presets;
mod shapes;

use std::collections::HashMap;

use glam::DVec3;

use self::presets::Defaults;
use self::shapes::ParticleShape;
use super::mesh::flipbook;
use crate::base::diagnostic::{Code, Finding, Report, decimal};
use crate::base::ids::TextureId;
use crate::base::limits;
use crate::compile::link::targets;
use crate::compile::load::cache::FileCache;
use crate::compile::object_table::ObjectTable;
use crate::document;
use crate::draw::BlendMode;
use crate::scene::{Emission, Emitter, ParticleLook, ParticleMotion, ParticleSource, Target};

pub fn run(
    document: &document::Scene,
    table: &ObjectTable,
    cache: &mut FileCache,
    report: &mut Report,
) -> Vec<Emitter> {
    let mut builder = Builder { table, cache, report, shapes: HashMap::new() };
    let emitters: Vec<_> =
        document.particles.iter().zip(0..).map(|(written, index)| builder.emitter(written, index)).collect();
    check_count(&document.particles, &emitters, report);
    if let Some(duration) = &document.duration
        && let Some(late) =
            document.particles.iter().find(|written| written.t.is_some_and(|t| t >= duration.value))
    {
        let message = format!(
            "this emitter starts after the film ends at {} s, so it never shows",
            decimal(duration.value, 3)
        );
        report.add(Finding::note(Code::LeftOut, message), &late.place);
    }
    emitters
}

struct Builder<'a> {
    table: &'a ObjectTable<'a>,
    cache: &'a mut FileCache,
    report: &'a mut Report,
    shapes: HashMap<ParticleShape, TextureId>,
}

impl Builder<'_> {
    fn emitter(&mut self, written: &document::Emitter, index: u32) -> Emitter {
        let defaults = Defaults::of(written.preset, written.is_weather());
        let emission = match written.count {
            Some(count) => Emission::Burst { t: written.t.unwrap_or(0.0), count },
            None => Emission::Stream {
                span: written.t.unwrap_or(f64::NEG_INFINITY)..written.until.unwrap_or(f64::INFINITY),
                rate: written.rate.unwrap_or(defaults.rate),
            },
        };
        let (usual, scale) = (defaults.motion, written.scale as f32);
        let motion = ParticleMotion {
            life: written.life.unwrap_or(usual.life),
            extent: written.extent.map_or(usual.extent, |extent| extent.as_vec3()) * scale,
            velocity: written.velocity.map_or(usual.velocity, |velocity| velocity.as_vec3()) * scale,
            spread_cosine: libm::cos(written.spread.unwrap_or(defaults.spread).to_radians()) as f32,
            gravity: written.gravity.map_or(usual.gravity, |gravity| gravity as f32) * scale,
            sway: usual.sway * scale,
            ..usual
        };
        let seed = written.seed.unwrap_or(index).into();
        Emitter { emission, source: self.source(written), motion, look: self.look(written, defaults), seed }
    }

    fn source(&mut self, written: &document::Emitter) -> ParticleSource {
        if written.is_weather() {
            return ParticleSource::AroundCamera;
        }
        let pos = written.pos.as_ref().and_then(|pos| targets::resolve(pos, "pos", self.table, self.report));
        let pos = pos.unwrap_or(Target::Point(DVec3::ZERO));
        let Some(name) = &written.attach else { return ParticleSource::At(pos) };
        match (targets::find(name, "attach", self.table, self.report), pos) {
            (Some(holder), Target::Point(offset)) => {
                ParticleSource::Held { holder, offset, turns_velocity: written.velocity.is_some() }
            }
            (Some(_), _) => {
                let finding = Finding::error(
                    Code::BadValue,
                    "cannot go with a `pos` that names an actor, a prop or a bone",
                );
                self.report.add_for_field(
                    finding.help("remove one of them, or give `pos` as `[x, y, z]`"),
                    &name.place,
                );
                ParticleSource::At(pos)
            }
            (None, _) => ParticleSource::At(pos),
        }
    }

    fn look(
        &mut self,
        written: &document::Emitter,
        Defaults { look: usual, shape, .. }: Defaults,
    ) -> ParticleLook {
        let own_texture =
            written.texture.as_ref().and_then(|texture| self.cache.texture(texture, self.report));
        let textures = &mut self.cache.textures;
        let mut cells = None;
        match (&written.flipbook, own_texture) {
            (Some(book), Some(texture)) => cells = flipbook(book, texture, textures, self.report),
            (Some(book), None) if written.texture.is_none() => {
                let finding =
                    Finding::warning(Code::UnknownField, "is ignored, because it has no texture to cut");
                self.report.add_for_field(finding.help("give the emitter a `texture`"), &book.place);
            }
            _ => {}
        }
        let built_in = |shape: ParticleShape| {
            *self.shapes.entry(shape).or_insert_with(|| textures.all.push_and_get_key(shape.texture()))
        };
        let sizes = written.sizes.as_ref().unwrap_or(&usual.sizes);
        ParticleLook {
            sizes: sizes.iter().map(|size| size * written.scale as f32).collect(),
            colours: written.colours.clone().unwrap_or(usual.colours),
            opacities: written.opacities.clone().unwrap_or(usual.opacities),
            is_additive: written.blend.map_or(usual.is_additive, |blend| blend == BlendMode::Add),
            texture: own_texture.or_else(|| shape.map(built_in)),
            flipbook: cells,
            ..usual
        }
    }
}

/// Reports the first emitter with which too many particles would be alive at once.
fn check_count(written: &[document::Emitter], emitters: &[Emitter], report: &mut Report) {
    let mut changes = Vec::new();
    for (written, emitter) in written.iter().zip(emitters) {
        changes.push((emitter.span().start, emitter.most_alive(), written));
        changes.push((emitter.span().end, -emitter.most_alive(), written));
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut alive = 0.0;
    for (_, change, written) in changes {
        alive += change;
        if alive > limits::PARTICLES as f64 {
            let message = format!(
                "with this emitter, {alive} particles are alive at once, over the limit of {}",
                limits::PARTICLES
            );
            return report.add(
                Finding::error(Code::Limit, message).help("lower its `rate`, `life` or `count`"),
                &written.place,
            );
        }
    }
}
