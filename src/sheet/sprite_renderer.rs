//! Measures and draws an actor's sprites from each direction.

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::sprite_atlas::{Sprite, SpriteStrip};
use super::sprite_clip::{SpriteClip, SpriteFrame};
use super::sprite_framing::SpriteFraming;
use super::sprite_layers::SpriteLayers;
use super::sprite_page::SpritePicture;
use super::sprite_selection::TrackedBone;
use crate::base::ids::{BoneId, ObjectId};
use crate::base::math::{Bounds, rotation_from_degrees};
use crate::base::picture::Size;
use crate::draw::{Lighting, PostEffects};
use crate::eval::{Frame, IsolatedActor};
use crate::render;
use crate::scene::Scene;

pub struct SpriteRenderer<'a> {
    scene: &'a Scene,
    actor: ObjectId,
    layers: SpriteLayers,
    /// For each direction, the rotation from a clip's pivot space to camera space.
    pivot_to_camera: Vec<DAffine3>,
    /// In camera space, so that it stays still while the actor turns.
    lighting: Lighting,
    post: PostEffects,
}

impl<'a> SpriteRenderer<'a> {
    /// `elevation` is how far the camera looks down, in degrees.
    pub fn new(
        scene: &'a Scene,
        actor: ObjectId,
        layers: SpriteLayers,
        direction_count: u32,
        elevation: f64,
        post: PostEffects,
    ) -> Self {
        let rotation = |direction: u32| {
            let heading = 360.0 * f64::from(direction) / f64::from(direction_count);
            DAffine3::from_quat(rotation_from_degrees(DVec3::new(elevation, heading, 0.0)))
        };
        // The sun is where the scene has it for a camera on +Z.
        let sun = (rotation_from_degrees(DVec3::X * elevation) * scene.world.sun).as_vec3();
        let lighting =
            Lighting { background: [0; 3], ambient: scene.world.ambient, sun, up: Vec3::Y, fog: None };
        Self {
            scene,
            actor,
            layers,
            pivot_to_camera: (0..direction_count).map(rotation).collect(),
            lighting,
            post,
        }
    }

    /// Around every frame of these clips from every direction, in camera space. `None` if there is nothing to draw.
    pub fn bounds(&self, clips: &[SpriteClip]) -> Option<Bounds> {
        clips
            .par_iter()
            .flat_map(|clip| clip.frames.par_iter().map(move |frame| (clip, frame.clip_time)))
            .filter_map(|(clip, clip_time)| self.bounds_from_all_directions(clip, clip_time))
            .reduce_with(Bounds::union)
    }

    /// What the atlas says of one clip from one direction.
    pub fn describe_strip<'s>(
        &'s self,
        clip: &'s SpriteClip,
        direction: u32,
        framing: &SpriteFraming,
        tracked_bones: &[TrackedBone<'s>],
    ) -> SpriteStrip<'s> {
        let bones = self.scene.objects[self.actor].bones();
        let world_to_camera = self.pivot_to_camera[direction as usize] * clip.world_to_pivot;
        let mut frame = Frame::with_solo(&self.scene.objects, 0.0, Some(clip.solo()));
        let mut sprites = Vec::new();
        for SpriteFrame { clip_time, feet_down } in &clip.frames {
            frame.set_time(*clip_time);
            let heads = frame.bone_heads(self.actor);
            let pixel = |bone: BoneId| framing.project(world_to_camera.transform_point3(heads[bone]));
            sprites.push(Sprite {
                clip_time: *clip_time,
                feet_down: feet_down.iter().map(|&foot| bones[foot].name.as_str()).collect(),
                bones: tracked_bones.iter().map(|tracked| (tracked.name, pixel(tracked.bone))).collect(),
            });
        }
        SpriteStrip { clip_name: &clip.name, direction, interval: clip.interval, loops: clip.loops, sprites }
    }

    /// One layer of each frame of one clip, from one direction.
    pub fn draw_strip<'s>(
        &'s self,
        clip: &'s SpriteClip,
        direction: u32,
        framing: &'s SpriteFraming,
        layer: usize,
        has_normals: bool,
    ) -> impl Iterator<Item = SpritePicture> + 's {
        let assets = &self.scene.assets;
        let world_to_centred =
            framing.centring() * (self.pivot_to_camera[direction as usize] * clip.world_to_pivot);
        let mut isolated = self.isolated(clip, framing.cell);
        clip.frames.iter().map(move |frame| {
            let mut list = isolated
                .draw_list(frame.clip_time, world_to_centred, framing.depth, framing.pixels_per_unit)
                .clone();
            self.layers.isolate(&mut list, layer);
            let colours = render::draw_once(assets, &list);
            let normals = has_normals.then(|| render::normal_map(assets, &list, &colours));
            SpritePicture { colours, normals, offset: [0, 0] }
        })
    }

    /// In camera space. `None` if nothing is drawn.
    fn bounds_from_all_directions(&self, clip: &SpriteClip, clip_time: f64) -> Option<Bounds> {
        let points = self.isolated(clip, Size { width: 1, height: 1 }).points(clip_time, clip.world_to_pivot);
        let rotations = self.pivot_to_camera.iter();
        Bounds::around(
            rotations.flat_map(|rotation| points.iter().map(|&point| rotation.transform_point3(point))),
        )
    }

    fn isolated<'s>(&'s self, clip: &'s SpriteClip, cell: Size) -> IsolatedActor<'s> {
        IsolatedActor::new(self.scene, Some(clip.solo()), self.actor, cell, self.lighting, self.post.clone())
    }
}
