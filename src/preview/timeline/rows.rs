//! Works out the timeline's rows from a scene and from the text that it was loaded from.

use std::ops::Range;
use std::sync::Arc;

use eframe::egui::Color32;

use crate::anim::{Cue, Ease};
use crate::base::ids::{BoneId, ObjectId};
use crate::document::written_ease;
use crate::edit::clips;
use crate::edit::keys::{CurveStyle, KeyList, KeyRef, KeyTimes, ListName};
use crate::edit::motion::WrittenMotion;
use crate::json::{Json, Place};
use crate::preview::selection::Selection;
use crate::preview::viewport::{BONE_COLOUR, CAMERA_COLOUR, LIGHT_COLOUR, PATH_COLOUR};
use crate::rigging::Side;
use crate::scene::{Scene, Scheduled};

const CLIP_COLOUR: Color32 = Color32::from_rgb(190, 150, 255);
const BEAT_COLOUR: Color32 = Color32::from_rgb(255, 170, 110);
const SUBTITLE_COLOUR: Color32 = Color32::from_gray(215);
const SOUND_COLOUR: Color32 = Color32::from_rgb(100, 220, 220);
const STRAIGHT: CurveStyle = CurveStyle { ease: Ease::Linear, period: None };

/// The rows, and the lists of keys that they show. Two rows may show one list.
#[derive(Default)]
pub struct Rows {
    pub rows: Vec<Row>,
    pub lists: Vec<TimedList>,
}

pub struct Row {
    pub name: String,
    pub depth: u8,
    pub colour: Color32,
    /// What a click on its name chooses.
    pub selection: Option<Selection>,
    /// Indices of the lists whose keys it shows.
    pub lists: Vec<usize>,
    pub bars: Vec<Bar>,
}

/// Something that lasts for a while.
pub struct Bar {
    pub span: Range<f64>,
    pub label: String,
    /// The entry that starts it, if a person wrote one.
    pub entry: Option<KeyId>,
}

/// A key, as an index into the lists and an index into that list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KeyId {
    pub list: usize,
    pub index: usize,
}

pub struct TimedList {
    pub list: KeyList,
    pub name: ListName,
    pub place: Place,
    elements: Vec<Place>,
    /// The film's time of each element. It is NaN for one that is no key.
    pub times: Vec<f64>,
    pub clock: ListClock,
    pub style: CurveStyle,
}

/// Between the film's time and the time that a list is written in.
#[derive(Clone, Default)]
pub struct ListClock {
    /// For a motion: its cue, and what is added to a clip time for it to fall in the cycle that is shown.
    cue: Option<(Arc<Cue>, f64)>,
}

impl ListClock {
    pub fn film_time(&self, list_time: f64) -> f64 {
        self.cue.as_ref().map_or(list_time, |(cue, cycle)| cue.time_reaching(list_time + cycle))
    }

    pub fn list_time(&self, film_time: f64) -> f64 {
        self.cue.as_ref().map_or(film_time, |(cue, cycle)| cue.unwrapped_time(film_time) - cycle).max(0.0)
    }
}

impl TimedList {
    /// The film's time in the cycle whose keys are shown, for a time in a later cycle of a loop.
    pub fn in_shown_cycle(&self, t: f64) -> f64 {
        let list_time = self.clock.list_time(t) + 1e-6;
        match self.style.period {
            Some(period) if list_time > period => self.clock.film_time(list_time % period),
            _ => t,
        }
    }
}

impl Row {
    fn new(name: impl Into<String>, depth: u8, colour: Color32, selection: Option<Selection>) -> Self {
        Self { name: name.into(), depth, colour, selection, lists: Vec::new(), bars: Vec::new() }
    }
}

impl Rows {
    /// `active` is the object whose bones have rows, and comes first. `t` decides which of its motions they show.
    pub fn of(scene: &Scene, active: Option<ObjectId>, bone: Option<BoneId>, t: f64) -> Self {
        let mut builder = Builder { scene, times: KeyTimes::in_scene(scene), rows: Self::default() };
        builder.add_camera();
        builder.add_beats();
        builder.add_scheduled("Subtitles", SUBTITLE_COLOUR, &scene.schedule.subtitles, "subtitles");
        builder.add_scheduled("Titles", SUBTITLE_COLOUR, &scene.schedule.titles, "titles");
        builder.add_scheduled("Particles", BEAT_COLOUR, &scene.schedule.particles, "particles");
        builder.add_scheduled("Sound", SOUND_COLOUR, &scene.schedule.sounds, "audio");
        if let Some(id) = active {
            builder.add_object(id, true);
            builder.add_motion(id, bone, t);
        }
        for id in scene.objects.keys().filter(|&id| {
            Some(id) != active && !scene.objects[id].is_in_set() && scene.objects[id].copy_of.is_none()
        }) {
            builder.add_object(id, false);
        }
        builder.add_lights();
        builder.rows
    }

    /// Each key of a row, with its time. The start of a bar is not among them.
    pub fn keys_of(&self, row: &Row) -> impl Iterator<Item = (KeyId, f64)> {
        row.lists.iter().flat_map(|&list| self.keys_in(list))
    }

    pub fn keys_in(&self, list: usize) -> impl Iterator<Item = (KeyId, f64)> {
        let times = self.lists[list].times.iter().enumerate().filter(|(_, t)| t.is_finite());
        times.map(move |(index, &t)| (KeyId { list, index }, t))
    }

    pub fn all_keys(&self) -> impl Iterator<Item = (KeyId, f64)> {
        (0..self.lists.len()).flat_map(|list| self.keys_in(list))
    }

    pub fn time(&self, key: KeyId) -> f64 {
        self.lists[key.list].times[key.index]
    }

    pub fn key_ref(&self, key: KeyId) -> KeyRef {
        self.lists[key.list].list.key(key.index)
    }

    pub fn json(&self, key: KeyId) -> Option<Json<'_>> {
        self.lists[key.list].elements.get(key.index)?.json()
    }

    /// The row of what is chosen. An object's is that of its path.
    pub fn row_of(&self, selection: &Selection) -> Option<&Row> {
        self.rows.iter().find(|row| row.selection.as_ref() == Some(selection))
    }
}

struct Builder<'a> {
    scene: &'a Scene,
    times: KeyTimes<'a>,
    rows: Rows,
}

impl Builder<'_> {
    /// Gives its index. `None` if nobody wrote a list there.
    fn add_list(
        &mut self,
        place: Option<Place>,
        name: ListName,
        clock: ListClock,
        style: CurveStyle,
    ) -> Option<usize> {
        let place = place?;
        let list = KeyList::at(&place, name.kind())?;
        let time = |key| self.times.of(key).map_or(f64::NAN, |t| clock.film_time(t));
        let times = place.json()?.items().map(time).collect();
        let elements = place.json()?.items().map(Json::place).collect();
        self.rows.lists.push(TimedList { list, name, place, elements, times, clock, style });
        Some(self.rows.lists.len() - 1)
    }

    fn add_field(&mut self, owner: Option<&Place>, field: &str, name: ListName) -> Option<usize> {
        self.add_list(owner?.field(field), name, ListClock::default(), STRAIGHT)
    }

    fn add_camera(&mut self) {
        let camera = self.scene.camera.place.as_ref();
        let style = CurveStyle {
            ease: camera.and_then(Place::json).and_then(written_ease).unwrap_or_default(),
            period: None,
        };
        let mut row = Row::new("Camera", 0, CAMERA_COLOUR, Some(Selection::Camera));
        row.lists.extend(self.add_list(
            camera.and_then(|place| place.field("keys")),
            ListName::Camera,
            ListClock::default(),
            style,
        ));
        let shots = self.scene.shots();
        if shots.len() > 1 {
            let span = |shot: Range<u32>| self.scene.time_of(shot.start)..self.scene.time_of(shot.end);
            let bar = |(shot, number)| Bar { span: span(shot), label: format!("shot {number}"), entry: None };
            row.bars = shots.into_iter().zip(1..).map(bar).collect();
        }
        self.rows.rows.push(row);
    }

    fn add_beats(&mut self) {
        let bars = self.scene.beats().map(|(span, label)| Bar { span, label, entry: None });
        self.add_lanes(Row::new("Beats", 0, BEAT_COLOUR, None), bars.collect());
    }

    fn add_scheduled(&mut self, name: &str, colour: Color32, all: &[Scheduled], field: &'static str) {
        let list = self.add_field(self.scene.provenance.place.as_ref(), field, ListName::OfScene(field));
        let bar = |scheduled: &Scheduled| {
            let Range { start, end } = scheduled.span;
            let seconds = scheduled.sound.as_ref().and_then(|sound| sound.seconds().ok());
            let key = scheduled.place.as_ref().and_then(KeyRef::of_entry_with);
            let entry = list.zip(key).filter(|(list, key)| self.rows.lists[*list].list == key.list);
            let entry = entry.map(|(list, key)| KeyId { list, index: key.index });
            Bar {
                span: start..end.min(start + seconds.unwrap_or(f64::INFINITY)),
                label: scheduled.label.clone(),
                entry,
            }
        };
        let bars = all.iter().map(bar).collect();
        self.add_lanes(Row::new(name, 0, colour, None), bars);
    }

    /// Bars that overlap go into rows of their own, up to a few. With no bars, there is no row.
    fn add_lanes(&mut self, first: Row, mut bars: Vec<Bar>) {
        const MAX_LANES: usize = 4;
        bars.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
        let mut lanes: Vec<Vec<Bar>> = Vec::new();
        for bar in bars {
            let is_free =
                |lane: &Vec<Bar>| lane.last().is_none_or(|last| last.span.end <= bar.span.start + 1e-3);
            let lane = lanes.iter().position(is_free).unwrap_or(lanes.len()).min(MAX_LANES - 1);
            lanes.resize_with(lanes.len().max(lane + 1), Vec::new);
            lanes[lane].push(bar);
        }
        for (index, bars) in lanes.into_iter().enumerate() {
            let name = if index == 0 { first.name.as_str() } else { "" };
            self.rows.rows.push(Row { bars, ..Row::new(name, first.depth, first.colour, None) });
        }
    }

    fn add_object(&mut self, id: ObjectId, is_active: bool) {
        let object = &self.scene.objects[id];
        let mut row = Row::new(&object.name, 0, PATH_COLOUR, Some(Selection::Object(id)));
        row.lists.extend(self.add_field(
            object.provenance.place.as_ref(),
            "path",
            ListName::Path(object.name.clone()),
        ));
        let clips = self.clip_bars(id);
        if is_active || !row.lists.is_empty() || !clips.is_empty() {
            self.rows.rows.push(row);
            self.add_lanes(Row::new("clips", 1, CLIP_COLOUR, None), clips);
        }
    }

    fn clip_bars(&mut self, id: ObjectId) -> Vec<Bar> {
        let actor = &self.scene.objects[id];
        let name = |cue: &Cue| {
            let named = actor.clips.played.iter().find(|named| Arc::ptr_eq(&named.clip, &cue.clip));
            let unnamed = if cue.is_additive { "additive layer" } else { "motion" };
            named.and_then(|named| named.name.clone()).unwrap_or(unnamed.to_owned())
        };
        let Some(timeline) = &actor.performance.timeline else {
            let cue = actor.performance.clip.clone().map(|clip| Cue::plain(clip, 0.0));
            return Vec::from_iter(cue.map(|cue| Bar {
                span: 0.0..f64::INFINITY,
                label: name(&cue),
                entry: None,
            }));
        };
        let list =
            self.add_field(actor.provenance.place.as_ref(), "play", ListName::Cues(actor.name.clone()));
        // A cue does not know its entry, but the written ones are first, and keep their order within each kind.
        let mut entries: Vec<_> = list.into_iter().flat_map(|list| self.rows.keys_in(list)).collect();
        let mut entry_of = |cue: &Cue, is_layer: bool| {
            let fits = |&(key, t): &(KeyId, f64)| {
                (t - cue.span.start).abs() < 1e-3
                    && self.rows.json(key).is_some_and(clips::is_layer) == is_layer
            };
            Some(entries.remove(entries.iter().position(fits)?).0)
        };
        let ends = timeline.cues.iter().skip(1).map(|next| next.span.start).chain([f64::INFINITY]);
        let mut bars = Vec::new();
        for (index, (cue, end)) in timeline.cues.iter().zip(ends).enumerate() {
            let is_animation = index == 0 && actor.performance.clip.is_some();
            let entry = if is_animation { None } else { entry_of(cue, false) };
            if end > cue.span.start || entry.is_some() {
                bars.push(Bar { span: cue.span.start..end, label: name(cue), entry });
            }
        }
        for layer in &timeline.layers {
            bars.push(Bar {
                span: layer.span.start..layer.span.until,
                label: name(layer),
                entry: entry_of(layer, true),
            });
        }
        bars
    }

    /// A row of all the motion's keys, and then one for each bone that has any, or is chosen.
    fn add_motion(&mut self, id: ObjectId, chosen: Option<BoneId>, t: f64) {
        let actor = &self.scene.objects[id];
        let bone_row = |bone: BoneId| {
            let name = &actor.bones()[bone].name;
            let [red, green, blue] = Side::colour_of(name);
            Row::new(name, 2, Color32::from_rgb(red, green, blue), Some(Selection::Bone(id, name.clone())))
        };
        let Some(motion) = WrittenMotion::at(actor, chosen, t) else {
            return self.rows.rows.extend(chosen.map(bone_row));
        };
        let clock = ListClock { cue: Some((Arc::new(motion.cue.clone()), motion.first_cycle())) };
        let mut rows = Vec::new();
        for bone in actor.bones().keys() {
            let mut row = bone_row(bone);
            match motion.track(bone) {
                Some(track) if track.copy_phase.is_some() => {
                    let span = motion.cue.span.start..motion.cue.span.until;
                    row.bars.push(Bar {
                        span,
                        label: format!("{} {}", track.verb(), track.name),
                        entry: None,
                    });
                }
                Some(track) => row.lists.extend(self.add_list(
                    Some(track.keys.clone()),
                    ListName::Bone(actor.name.clone(), row.name.clone()),
                    clock.clone(),
                    motion.style(),
                )),
                None if chosen == Some(bone) => {}
                None => continue,
            }
            rows.push(row);
        }
        for (name, keys) in motion.morphs() {
            let mut row = Row::new(name, 2, CLIP_COLOUR, None);
            row.lists.extend(self.add_list(
                Some(keys),
                ListName::Morph(actor.name.clone(), row.name.clone()),
                clock.clone(),
                motion.style(),
            ));
            rows.push(row);
        }
        let mut summary = Row::new("all bones", 1, BONE_COLOUR, None);
        summary.lists = rows.iter().flat_map(|row| row.lists.clone()).collect();
        self.rows.rows.extend([summary].into_iter().chain(rows));
    }

    fn add_lights(&mut self) {
        for (index, light) in self.scene.lights.iter().enumerate() {
            if let Some(list) = self.add_field(light.place.as_ref(), "keys", ListName::Light(index)) {
                let row =
                    Row::new(format!("light {}", index + 1), 0, LIGHT_COLOUR, Some(Selection::Light(index)));
                self.rows.rows.push(Row { lists: vec![list], ..row });
            }
        }
    }
}
