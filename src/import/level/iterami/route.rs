//! An iterami path, here called a route, and a character's way along it, tick by tick as the game takes it.

use std::collections::HashMap;

use glam::DVec3;

use super::axes::{Axes, overlaid};
use super::character::Character;
use super::{METRES_A_UNIT, POSITION, Revision, TICKS_A_SECOND};
use crate::document::Path;
use crate::import::ImportResult;
use crate::import::level::dialect::Value;

/// A character that drifts without a route does so for this many seconds.
const LONGEST_DRIFT: f64 = 36_000.0;

pub struct Route {
    waypoints: Vec<Waypoint>,
    /// In units a tick. 0 leaves it to the character.
    speed: f64,
    ending: Ending,
}

struct Waypoint {
    /// An axis that is left out stays as the character has it.
    position: Axes,
    /// On the way here, in units a tick. 0 leaves it to the route.
    speed: f64,
    /// From here on, in the game's degrees about Y.
    heading: Option<f64>,
}

/// What a character does at a route's last waypoint.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Exit,
    Loop,
    Reverse,
    /// It jumps to the first.
    Warp,
}

impl Ending {
    fn of(owner: Value, name: &str) -> ImportResult<Option<Self>> {
        let Some(word) = owner.keyword(name)? else { return Ok(None) };
        Ok(Some(match word.as_str() {
            "exit" => Self::Exit,
            "loop" => Self::Loop,
            "reverse" => Self::Reverse,
            "warp" => Self::Warp,
            _ => return owner.required(name)?.refuse("`exit`, `loop`, `reverse` or `warp`"),
        }))
    }
}

impl Route {
    /// `offset` moves every waypoint.
    pub fn read(written: Value, offset: DVec3) -> ImportResult<Self> {
        let mut waypoints = Vec::new();
        for point in written.required("points")?.items()? {
            let position = point.object()?.axes(&POSITION)?;
            waypoints.push(Waypoint {
                position: [0, 1, 2].map(|axis| Some(position[axis]? + offset[axis])),
                speed: point.number_or("speed", 0.0)?,
                heading: point.optional_number("rotate-y")?,
            });
        }
        let speed = written.number_or("speed", 0.0)?;
        Ok(Self { waypoints, speed, ending: Ending::of(written, "end")?.unwrap_or(Ending::Exit) })
    }

    pub fn waypoint_count(&self) -> usize {
        self.waypoints.len()
    }

    /// Its points in turn, and the first again if it loops.
    pub fn outline(&self) -> Vec<DVec3> {
        let mut points: Vec<DVec3> = Vec::new();
        for waypoint in &self.waypoints {
            points.push(overlaid(points.last().copied().unwrap_or_default(), waypoint.position));
        }
        if let Some(&first) = points.first()
            && self.ending == Ending::Loop
        {
            points.push(first);
        }
        points
    }
}

/// A character's movement, in metres and seconds.
#[derive(Default)]
pub struct Travel {
    /// It has no keys if the character stays where it is.
    pub path: Path,
    /// The time from which the path repeats.
    pub loop_from: Option<f64>,
}

impl Travel {
    pub fn of(character: &Character, route: Option<&Route>, revision: Revision) -> ImportResult<Self> {
        match (route, character.written) {
            (Some(route), Some(written)) if !route.waypoints.is_empty() => {
                Ok(Follower::new(character, written, route, revision)?.follow())
            }
            _ => Ok(Self::drift(character)),
        }
    }

    fn drift(character: &Character) -> Self {
        let ticks = LONGEST_DRIFT * TICKS_A_SECOND;
        let start = character.start();
        let drifted = start + character.velocity * ticks * f64::from(character.rank >= 0.0);
        let end = overlaid(drifted, character.locks.position);
        let mut travel = Self::default();
        if end != start {
            travel.add_key(0.0, start);
            travel.add_key(ticks, end);
        }
        travel
    }

    /// `position` is in the level's units.
    fn add_key(&mut self, ticks: f64, position: DVec3) {
        self.path.pos.push((ticks / TICKS_A_SECOND, (position * METRES_A_UNIT).into()));
    }
}

/// A character on its way along a route.
struct Follower<'r> {
    character: &'r Character<'r>,
    route: &'r Route,
    ending: Ending,
    revision: Revision,
    /// Where each waypoint was when it was first headed for. In the earlier revision it stays there.
    first_positions: Vec<Option<DVec3>>,
    /// The index of the waypoint that it is headed for.
    next: isize,
    /// 1 or -1.
    direction: isize,
    ticks: f64,
    position: DVec3,
    /// In our degrees about Y. `None` if the route does not turn it.
    heading: Option<f64>,
    travel: Travel,
}

impl<'r> Follower<'r> {
    fn new(
        character: &'r Character<'r>,
        written: Value,
        route: &'r Route,
        revision: Revision,
    ) -> ImportResult<Self> {
        let turns = (character.rank > -2.0 || character.camera_distance == 0.0)
            && character.locks.rotation[1].is_none()
            && route.waypoints.iter().any(|waypoint| waypoint.heading.is_some());
        Ok(Self {
            ending: Ending::of(written, "path-end")?.unwrap_or(route.ending),
            direction: if written.number_or("path-direction", 1.0)? < 0.0 { -1 } else { 1 },
            next: written.count_or("path-point", 0)?.min(route.waypoints.len() - 1) as isize,
            first_positions: vec![None; route.waypoints.len()],
            ticks: 0.0,
            position: character.start(),
            heading: turns.then(|| character.start_rotation().y),
            travel: Travel::default(),
            character,
            route,
            revision,
        })
    }

    /// Goes on until it stops or repeats. Every axis is settled after one pass, so a state comes round again within a few.
    fn follow(mut self) -> Travel {
        let mut ticks_at_states = HashMap::new();
        self.travel.add_key(0.0, self.position);
        self.add_heading_key();
        loop {
            let pose = self.position.extend(self.heading.unwrap_or(0.0)).to_array().map(f64::to_bits);
            if let Some(ticks) = ticks_at_states.insert((self.next, self.direction, pose), self.ticks) {
                return Travel { loop_from: Some(ticks / TICKS_A_SECOND), ..self.travel };
            }
            let goes_on = self.move_to_next() && self.choose_next();
            self.add_heading_key();
            if !goes_on {
                return self.travel;
            }
        }
    }

    /// False if it has no speed to get there with.
    fn move_to_next(&mut self) -> bool {
        let waypoint = &self.route.waypoints[self.next as usize];
        let speeds = [waypoint.speed, self.route.speed, self.character.speed];
        let speed = speeds.into_iter().find(|&speed| speed != 0.0).unwrap_or(0.0);
        if speed <= 1e-9 {
            return false;
        }
        let goal = self.position_of(self.next);
        // What is left after the whole steps takes a whole tick too.
        let steps = (self.position.distance(goal) / speed).floor();
        if steps > 0.0 {
            self.travel.add_key(self.ticks + steps, self.position.move_towards(goal, steps * speed));
        }
        self.ticks = self.ticks + steps + 1.0;
        self.position = goal;
        self.travel.add_key(self.ticks, goal);
        // It keeps its heading up to the waypoint, and turns there at once.
        self.add_heading_key();
        if let (Some(heading), Some(angle)) = (&mut self.heading, waypoint.heading) {
            *heading = -angle;
        }
        true
    }

    /// False if the route is over.
    fn choose_next(&mut self) -> bool {
        let last = self.route.waypoints.len() as isize - 1;
        let first = if self.direction > 0 { 0 } else { last };
        self.next = match self.ending {
            _ if (0..=last).contains(&(self.next + self.direction)) => self.next + self.direction,
            Ending::Exit => return false,
            Ending::Loop => first,
            Ending::Reverse => {
                self.direction = -self.direction;
                (self.next + self.direction).clamp(0, last)
            }
            Ending::Warp => {
                self.position = self.position_of(first);
                self.travel.add_key(self.ticks, self.position);
                (first + self.direction).clamp(0, last)
            }
        };
        true
    }

    /// Where a waypoint is, for a character that heads for it from here.
    fn position_of(&mut self, waypoint: isize) -> DVec3 {
        let index = waypoint as usize;
        let unlocked = overlaid(self.position, self.route.waypoints[index].position);
        let position = overlaid(unlocked, self.character.locks.position);
        match self.revision {
            Revision::Earlier => *self.first_positions[index].get_or_insert(position),
            Revision::Later => position,
        }
    }

    fn add_heading_key(&mut self) {
        if self.heading.is_some() {
            self.travel.path.rot_y.push((self.ticks / TICKS_A_SECOND, self.heading));
        }
    }
}
