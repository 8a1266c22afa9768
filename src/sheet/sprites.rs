//! An actor's clips from several directions, as one transparent sheet.

use std::path::{Path, PathBuf};

use glam::{DAffine3, DVec2, DVec3, Vec3};
use rayon::prelude::*;

use super::atlas::{self, Grid, Sprite, Strip};
use super::board::Board;
use super::check_range;
use super::takes::Take;
use crate::base::diagnostic::{Finding, listed, listed_in_full, nearest, quoted};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::math::{Bounds, rotation_from_degrees};
use crate::base::picture::{Picture, Size};
use crate::compile::find_clip;
use crate::draw::{Colours, Lighting, PostEffects, Texture};
use crate::eval::IsolatedActor;
use crate::output::{AtomicFile, check_ending};
use crate::rigging::{BoneNames, Humanoid, NameMatch};
use crate::scene::{ModelPose, NamedClip, Scene};
use crate::{files, render};

/// A sheet of one actor's clips, with a row for each direction. The actor turns under a fixed light, without perspective.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// # let out = folder.path();
/// let scene = rigreel::Loader::new().clip("run").load(["builtin:humanoid"])?;
/// let sheet = rigreel::SpriteSheet::new(&scene).directions(4).write(out.join("run.png"))?;
/// assert_eq!((sheet.width(), sheet.height()), (8 * 64, 4 * 64));
/// # Ok::<(), rigreel::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct SpriteSheet<'a> {
    scene: &'a Scene,
    actor: Option<String>,
    clips: Option<Vec<String>>,
    directions: u32,
    frames: u32,
    cell: (u32, u32),
    elevation: f64,
    padding: u32,
    outline: Option<[u8; 3]>,
    palette: Option<PathBuf>,
    bones: Vec<String>,
}

/// How the actor's stand is put in a cell.
struct Fit {
    /// Pixels in one unit.
    scale: f64,
    /// From the cell's top left.
    pivot: [u32; 2],
    /// Nothing is further from the pivot.
    reach: f64,
}

impl<'a> SpriteSheet<'a> {
    /// Of the clip that the first actor plays: 8 frames from 8 directions, in cells of 64 by 64, from 30 degrees up.
    pub fn new(scene: &'a Scene) -> Self {
        let (actor, clips, outline, palette, bones) = Default::default();
        Self {
            scene,
            actor,
            clips,
            directions: 8,
            frames: 8,
            cell: (64, 64),
            elevation: 30.0,
            padding: 0,
            outline,
            palette,
            bones,
        }
    }

    /// Chooses the actor.
    pub fn actor(self, name: impl Into<String>) -> Self {
        Self { actor: Some(name.into()), ..self }
    }

    /// Chooses its clips, by name or number; an empty list means all. It needs [`Loader::all_clips`](crate::Loader::all_clips).
    pub fn clips(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { clips: Some(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// The first faces the viewer, and the next ones turn toward the picture's right.
    pub fn directions(self, directions: u32) -> Self {
        Self { directions, ..self }
    }

    /// For each clip. A cycle does not end with its first frame again.
    pub fn frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    /// The size of each sprite, in pixels.
    pub fn cell(self, width: u32, height: u32) -> Self {
        Self { cell: (width, height), ..self }
    }

    /// How far the view looks down, in degrees.
    pub fn elevation(self, degrees: f64) -> Self {
        Self { elevation: degrees, ..self }
    }

    /// Clear pixels between the cells.
    pub fn padding(self, padding: u32) -> Self {
        Self { padding, ..self }
    }

    /// Draws a line of this red, green and blue around each sprite, in place of the scene's own `outline`.
    pub fn outline(self, colour: [u8; 3]) -> Self {
        Self { outline: Some(colour), ..self }
    }

    /// Uses only the colours of this image, in place of the scene's own `palette`.
    pub fn palette(self, image: impl Into<PathBuf>) -> Self {
        Self { palette: Some(image.into()), ..self }
    }

    /// Adds where this bone is in each cell to the JSON.
    pub fn bone(mut self, name: impl Into<String>) -> Self {
        self.bones.push(name.into());
        self
    }

    /// Writes a `.png`, and a `.json` beside it that says what is where, as [`Scene::export`] writes. Returns the picture.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<Picture> {
        let paths = [path.as_ref().to_owned(), path.as_ref().with_extension("json")];
        check_ending(&paths[0], "png")?;
        crate::output::spare_inputs(self.scene.files(), paths.iter().cloned())?;
        if self
            .palette
            .as_ref()
            .and_then(|image| image.canonicalize().ok())
            .is_some_and(|image| paths[0].canonicalize().is_ok_and(|own| own == image))
        {
            return Err(Error::failed("the output is the palette's own file; choose another name"));
        }
        let (picture, atlas) = self.draw(&paths[0].file_name().unwrap_or_default().to_string_lossy())?;
        let stagings = [AtomicFile::new(&paths[0])?, AtomicFile::new(&paths[1])?];
        stagings[0].write(0, &picture.to_png())?;
        stagings[1].write(0, atlas.as_bytes())?;
        stagings.iter().try_for_each(|staging| staging.publish().map(drop))?;
        Ok(picture)
    }

    fn check(&self) -> Result<()> {
        check_range("directions", self.directions, 1..=360)?;
        check_range("frames", self.frames, 1..=1024)?;
        check_range("padding", self.padding, 0..=256)?;
        [self.cell.0, self.cell.1]
            .into_iter()
            .try_for_each(|side| check_range("sides of a cell", side, 8..=limits::PICTURE_SIDE))?;
        if (-90.0..=90.0).contains(&self.elevation) {
            return Ok(());
        }
        Err(Error::usage(format!("the elevation must be from -90 to 90 degrees, not {}", self.elevation)))
    }

    fn draw(&self, image: &str) -> Result<(Picture, String)> {
        self.check()?;
        let (scene, actor) = (self.scene, self.scene.actor(self.actor.as_deref())?);
        let (object, humanoid, grade) =
            (&scene.objects[actor], scene.objects[actor].humanoid(), self.grade()?);
        let bones: Vec<_> = self
            .bones
            .iter()
            .map(|name| Ok((name.as_str(), self.find_bone(name, actor, humanoid.as_ref())?)))
            .collect::<Result<_>>()?;
        let played_clips = self.played_clips(actor)?.into_par_iter();
        let takes: Vec<_> = played_clips
            .map(|routine| Take::new(scene, actor, humanoid.as_ref(), routine, self.frames))
            .collect();

        let (cell, frames) = (
            Size { width: self.cell.0, height: self.cell.1 },
            takes.iter().map(|take| take.times.len()).max(),
        );
        let grid = Grid {
            cell,
            padding: self.padding,
            frames: frames.unwrap_or(1) as u32,
            strips: takes.len() as u32 * self.directions,
        };
        let mut board = Board::new(
            grid.size()[0],
            grid.size()[1],
            [0; 4],
            "take fewer clips, directions or frames, or a smaller cell",
        )?;
        // The sun is where the scene has it for a camera on +Z.
        let sun = (rotation_from_degrees(DVec3::X * self.elevation) * scene.world.sun).as_vec3();
        let lighting =
            Lighting { background: [0; 3], ambient: scene.world.ambient, sun, up: Vec3::Y, fog: None };
        let portrait = |take| {
            IsolatedActor::new(scene, Take::troupe(take, scene, actor), actor, cell, lighting, grade.clone())
        };
        let fit = self.fit(&takes, portrait, 1 + u32::from(grade.outline.is_some()));
        let fit =
            fit.ok_or_else(|| Error::failed(format!("{} has nothing to draw", quoted(&object.name))))?;

        let (pivot, centre) =
            (DVec2::from(fit.pivot.map(f64::from)), DVec2::new(cell.width.into(), cell.height.into()) / 2.0);
        let to_cell =
            DAffine3::from_translation(DVec3::new(pivot.x - centre.x, centre.y - pivot.y, 0.0) / fit.scale);
        let strip = |strip: u32| {
            let (take, direction) = (&takes[(strip / self.directions) as usize], strip % self.directions);
            let (mut portrait, to_camera) = (portrait(take), self.turn(direction) * take.to_stand);
            let sprite = |(&t, feet): (&f64, &Vec<usize>)| {
                let heads = take.troupe(scene, actor).bone_heads(actor, t, &mut ModelPose::default());
                let place = |bone: usize| {
                    pivot
                        + to_camera.transform_point3(heads[bone]).truncate()
                            * DVec2::new(1.0, -1.0)
                            * fit.scale
                };
                let sprite = Sprite {
                    time: t,
                    contacts: feet.iter().map(|&foot| object.bones()[foot].name.as_str()).collect(),
                    bones: bones.iter().map(|&(name, bone)| (name, place(bone))).collect(),
                };
                (
                    sprite,
                    render::draw_once(
                        &scene.assets,
                        portrait.draw_list(t, to_cell * to_camera, fit.reach, fit.scale),
                    ),
                )
            };
            let (sprites, pictures): (_, Vec<_>) = take.times.iter().zip(&take.contacts).map(sprite).unzip();
            (
                Strip {
                    clip: &take.name,
                    direction: (direction, self.directions),
                    interval: take.interval,
                    sprites,
                },
                pictures,
            )
        };
        let (strips, pictures): (Vec<_>, Vec<_>) = (0..grid.strips).into_par_iter().map(strip).unzip();
        for (strip, pictures) in (0..).zip(pictures) {
            for (frame, picture) in (0..).zip(pictures) {
                let [left, top] = grid.place(strip, frame);
                board.paste(&picture, left, top);
            }
        }
        Ok((board.0, atlas::describe(&grid, &strips, fit.pivot, fit.scale, image)))
    }

    /// From the actor's stand to the camera.
    fn turn(&self, direction: u32) -> DAffine3 {
        let angle = 360.0 * f64::from(direction) / f64::from(self.directions);
        DAffine3::from_quat(rotation_from_degrees(DVec3::new(self.elevation, angle, 0.0)))
    }

    /// The largest that leaves `margin` pixels clear around every sprite.
    fn fit<'t>(
        &self,
        takes: &'t [Take],
        portrait: impl Fn(&'t Take) -> IsolatedActor<'t> + Sync,
        margin: u32,
    ) -> Option<Fit> {
        let turns: Vec<_> = (0..self.directions).map(|direction| self.turn(direction)).collect();
        let moments = takes.par_iter().flat_map(|take| take.times.par_iter().map(move |&t| (take, t)));
        let around = |(take, t): (&'t Take, f64)| {
            let points = portrait(take).points(t, take.to_stand);
            Bounds::around(
                turns.iter().flat_map(|turn| points.iter().map(|&point| turn.transform_point3(point))),
            )
        };
        let Bounds { min, max } = moments.filter_map(around).reduce_with(Bounds::union)?;
        let (width, height) = self.cell;
        let room = |pixels: u32, extent: f64| {
            if extent > 1e-9 * (max - min).length() {
                f64::from(pixels - margin) / extent
            } else {
                f64::INFINITY
            }
        };
        // Of rows that do equally well, the lowest.
        let fits =
            |y: u32| room(width / 2, max.x.max(-min.x)).min(room(y, max.y)).min(room(height - y, -min.y));
        let row = (margin..=height - margin).max_by(|&a, &b| fits(a).total_cmp(&fits(b)))?;
        let reach = 1.5 * min.abs().max(max.abs()).length();
        Some(Fit { scale: fits(row), pivot: [width / 2, row], reach }).filter(|fit| fit.scale.is_normal())
    }

    /// `None` is the pose at rest.
    fn played_clips(&self, actor: usize) -> Result<Vec<Option<&'a NamedClip>>> {
        let object = &self.scene.objects[actor];
        let (all, names) = (&object.all_clips, || object.clip_names.iter().map(String::as_str));
        let find = |name: &String| {
            find_clip(&object.clip_names, name).map(|index| &all[index]).ok_or_else(|| {
                let known = if all.is_empty() { "none".to_owned() } else { listed_in_full(names()) };
                Error::failed(format!(
                    "{} has no clip {}; its clips are {known}",
                    quoted(&object.name),
                    quoted(name)
                ))
            })
        };
        let mut chosen: Vec<_> = match self.clips.as_deref() {
            Some(_) if all.len() < names().count() => {
                return Err(Error::usage("to choose clips, load the scene with `Loader::all_clips`"));
            }
            Some([]) if !all.is_empty() => all.iter().collect(),
            None | Some([]) => return Ok(vec![object.played_clips.first()]),
            Some(wanted) => wanted.iter().map(find).collect::<Result<_>>()?,
        };
        let mut seen = std::collections::HashSet::new();
        chosen.retain(|routine| seen.insert(&routine.name));
        Ok(chosen.into_iter().map(Some).collect())
    }

    fn find_bone(&self, name: &str, actor: usize, humanoid: Option<&Humanoid>) -> Result<usize> {
        let object = &self.scene.objects[actor];
        let names = || object.bones().iter().map(|bone| bone.name.as_str());
        if let NameMatch::Exact(bone) | NameMatch::Loose(bone) = BoneNames::new(names()).find(name) {
            return Ok(bone);
        }
        humanoid.and_then(|humanoid| humanoid.bones_for(&[name])[0]).ok_or_else(|| {
            let advice = nearest(name, names()).map_or_else(
                || format!("its bones are {}", listed(names())),
                |meant| format!("did you mean {}?", quoted(meant)),
            );
            Error::failed(format!("{} is not a bone of {}; {advice}", quoted(name), quoted(&object.name)))
        })
    }

    fn grade(&self) -> Result<PostEffects> {
        let read = |image: &PathBuf| {
            let name = format!("the palette {}", quoted(&image.to_string_lossy()));
            let picture =
                files::read(image).and_then(|bytes| files::decode_image(&bytes, Some(image), &name));
            let picture = picture.map_err(|finding: Finding| Error::failed(finding.message()))?;
            Texture::new(&picture).palette().map_err(|cause| Error::failed(format!("{name} {cause}")))
        };
        let (own, palette) = (&self.scene.world.grade, self.palette.as_ref().map(read).transpose()?);
        Ok(PostEffects {
            is_transparent: true,
            outline: self.outline.or(own.outline),
            colours: palette.map(Colours::Palette).or(own.colours.clone()),
            ..own.clone()
        })
    }
}
