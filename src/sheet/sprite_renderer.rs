//! Measures and draws an actor's sprites from each direction.

use glam::{DAffine3, DVec3, Vec3};
use rayon::prelude::*;

use super::sprite_atlas::{Sprite, SpriteStrip};
use super::sprite_clip::SpriteClip;
use super::sprite_framing::SpriteFraming;
use super::sprite_selection::TrackedBone;
use crate::base::ids::{BoneId, ObjectId};
use crate::base::math::{Bounds, rotation_from_degrees};
use crate::base::picture::{Picture, Size};
use crate::draw::{Lighting, PostEffects};
use crate::eval::{Frame, IsolatedActor};
use crate::render;
use crate::scene::Scene;

pub struct SpriteRenderer<'a> {
    scene: &'a Scene,
    actor: ObjectId,
    cell: Size,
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
        cell: Size,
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
            cell,
            pivot_to_camera: (0..direction_count).map(rotation).collect(),
            lighting,
            post,
        }
    }

    /// The framing that crops no frame of these clips from any direction. `None` if there is nothing to draw.
    pub fn framing_for(&self, clips: &[SpriteClip]) -> Option<SpriteFraming> {
        let bounds = clips
            .par_iter()
            .flat_map(|clip| clip.frames.par_iter().map(move |frame| (clip, frame.clip_time)))
            .filter_map(|(clip, clip_time)| self.bounds_from_all_directions(clip, clip_time))
            .reduce_with(Bounds::union)?;
        // One clear pixel is left, outside any outline.
        let margin = if self.post.outline.is_some() { 2 } else { 1 };
        SpriteFraming::fit(bounds, self.cell, margin)
    }

    /// One clip from one direction: what the JSON says of it, and a picture of each frame.
    pub fn draw_strip<'s>(
        &'s self,
        clip: &'s SpriteClip,
        direction: u32,
        framing: &SpriteFraming,
        tracked_bones: &[TrackedBone<'s>],
    ) -> (SpriteStrip<'s>, Vec<Picture>) {
        let scene = self.scene;
        let bones = scene.objects[self.actor].bones();
        let world_to_camera = self.pivot_to_camera[direction as usize] * clip.world_to_pivot;
        let world_to_centred = framing.centring(self.cell) * world_to_camera;
        let mut isolated = self.isolated(clip);
        let mut frame = Frame::with_solo(&scene.objects, 0.0, Some(clip.solo()));

        let mut sprites = Vec::new();
        let mut pictures = Vec::new();
        for sprite_frame in &clip.frames {
            let clip_time = sprite_frame.clip_time;
            let list =
                isolated.draw_list(clip_time, world_to_centred, framing.depth, framing.pixels_per_unit);
            pictures.push(render::draw_once(&scene.assets, list));

            frame.set_time(clip_time);
            let heads = frame.bone_heads(self.actor);
            let pixel = |bone: BoneId| framing.project(world_to_camera.transform_point3(heads[bone]));
            sprites.push(Sprite {
                clip_time,
                feet_down: sprite_frame.feet_down.iter().map(|&foot| bones[foot].name.as_str()).collect(),
                bones: tracked_bones.iter().map(|tracked| (tracked.name, pixel(tracked.bone))).collect(),
            });
        }
        (SpriteStrip { clip_name: &clip.name, direction, interval: clip.interval, sprites }, pictures)
    }

    /// In camera space. `None` if nothing is drawn.
    fn bounds_from_all_directions(&self, clip: &SpriteClip, clip_time: f64) -> Option<Bounds> {
        let points = self.isolated(clip).points(clip_time, clip.world_to_pivot);
        let rotations = self.pivot_to_camera.iter();
        Bounds::around(
            rotations.flat_map(|rotation| points.iter().map(|&point| rotation.transform_point3(point))),
        )
    }

    fn isolated<'s>(&'s self, clip: &'s SpriteClip) -> IsolatedActor<'s> {
        IsolatedActor::new(
            self.scene,
            Some(clip.solo()),
            self.actor,
            self.cell,
            self.lighting,
            self.post.clone(),
        )
    }
}
