//! An iterami character, and its way along a path, tick by tick as the game takes it.

use std::collections::HashMap;

use glam::DVec3;

use super::axes::overlaid;
use super::{METRES_A_UNIT, PLAYER, POSITION, Scope, TICKS_A_SECOND};
use crate::document::Path;
use crate::import::ImportResult;
use crate::import::level::dialect::Value;

/// What drifts without a path does so for this many seconds.
const LONGEST_DRIFT: f64 = 36_000.0;

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Exit,
    Loop,
    Reverse,
    Warp,
}

impl Ending {
    fn of(owner: Value, name: &str) -> ImportResult<Option<Self>> {
        Ok(Some(match owner.optional_text(name)?.as_deref() {
            None => return Ok(None),
            Some("exit") => Self::Exit,
            Some("loop") => Self::Loop,
            Some("reverse") => Self::Reverse,
            Some("warp") => Self::Warp,
            Some(_) => return owner.required(name)?.refuse("`exit`, `loop`, `reverse` or `warp`"),
        }))
    }
}

struct Waypoint {
    /// An axis that is left out stays as the character has it.
    at: [Option<f64>; 3],
    speed: f64,
    heading: Option<f64>,
}

pub struct Route {
    points: Vec<Waypoint>,
    speed: f64,
    ending: Ending,
}

impl Route {
    pub fn read(path: Value, offset: DVec3) -> ImportResult<Self> {
        let point = |point: Value| {
            let at = point.object()?.axes(&POSITION)?;
            let at = [0, 1, 2].map(|axis| at[axis].map(|own| own + offset[axis]));
            Ok(Waypoint {
                at,
                speed: point.number_or("speed", 0.0)?,
                heading: point.optional_number("rotate-y")?,
            })
        };
        let points = path.required("points")?.items()?.into_iter().map(point).collect::<ImportResult<_>>()?;
        Ok(Self {
            points,
            speed: path.number_or("speed", 0.0)?,
            ending: Ending::of(path, "end")?.unwrap_or(Ending::Exit),
        })
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// Its points in turn, and the first again if it loops.
    pub fn outline(&self) -> Vec<DVec3> {
        let mut at = DVec3::ZERO;
        let next = |point: &Waypoint| {
            at = overlaid(at, point.at);
            at
        };
        let mut points: Vec<_> = self.points.iter().map(next).collect();
        points.extend(points.first().copied().filter(|_| self.ending == Ending::Loop));
        points
    }
}

pub struct Character<'v> {
    pub id: String,
    pub written: Option<Value<'v>>,
    pub is_base: bool,
    position: DVec3,
    rotation: DVec3,
    /// These three are for each tick.
    spin: DVec3,
    velocity: DVec3,
    speed: f64,
    pub scale: DVec3,
    pub zoom: f64,
    /// Under 0, it is scenery or a bare camera.
    level: f64,
    /// What its position and its rotation are held to.
    locks: [[Option<f64>; 3]; 2],
    /// The id of its path, and the prefix of the scope that it is in.
    pub route: Option<(String, String)>,
}

impl<'v> Character<'v> {
    pub fn read(
        id: String,
        written: Option<Value<'v>>,
        level: Value,
        has_underscores: bool,
        scope: &Scope,
    ) -> ImportResult<Self> {
        let axes =
            |patterns: &[&str], default| written.map_or(Ok(default), |own| own.axes_or(patterns, default));
        let number = |name, default| written.map_or(Ok(default), |own| own.number_or(name, default));
        let flag = |name| written.map_or(Ok(false), |own| own.flag_or(name, false));
        let (mut position, mut rotation) = (axes(&POSITION, DVec3::ZERO)?, axes(&["rotate-*"], DVec3::ZERO)?);
        let mut velocity = axes(&["change-translate-*", "change-position-*"], DVec3::ZERO)?;

        let (own_spawn, level_spawn) = (written.and_then(|own| own.get("spawn")), level.optional("spawn"));
        let spawns = if has_underscores {
            !own_spawn.is_some_and(Value::is_false) && !flag("static")?
        } else {
            id == PLAYER
        };
        if spawns {
            // The earlier dialect stands the player's middle over the spawn point.
            let lift = if has_underscores || level_spawn.is_some() {
                0.0
            } else {
                number("collide-range-y", 3.0)? + 1.0
            };
            position =
                level.axes_or(&["spawn-translate-*", "spawn-position-*"], DVec3::ZERO)? + DVec3::Y * lift;
            (rotation, velocity) = (DVec3::Y * level.number_or("spawn-rotate-y", 0.0)?, DVec3::ZERO);
            for spawn in level_spawn.into_iter().chain(own_spawn) {
                (position, rotation) =
                    (spawn.axes_or(&POSITION, position)?, spawn.axes_or(&["rotate-*"], rotation)?);
            }
        }
        let mut locks = [[None; 3]; 2];
        for lock in written.into_iter().chain([level]).filter_map(|own| own.get("lock")) {
            let later = [lock.axes(&POSITION)?, lock.axes(&["rotate-*"])?];
            locks
                .as_flattened_mut()
                .iter_mut()
                .zip(later.as_flattened())
                .for_each(|(own, later)| *own = later.or(*own));
        }
        let path = [written, own_spawn]
            .into_iter()
            .flatten()
            .filter_map(|own| own.optional_text("path-id").transpose())
            .last()
            .transpose()?;
        Ok(Self {
            is_base: flag("base")? || flag("static")?,
            position: position + scope.offset,
            spin: axes(&["change-rotate-*"], DVec3::ZERO)?,
            speed: number("speed", 1.0)?,
            scale: if has_underscores { axes(&["scale-*"], DVec3::ONE)? } else { DVec3::ONE },
            zoom: number("camera-zoom", 0.0)?,
            level: number("level", -2.0)?,
            route: path.map(|id| (id, scope.prefix.clone())),
            id,
            written,
            rotation,
            velocity,
            locks,
        })
    }

    /// The number that a property's name stands for.
    pub fn number(&mut self, property: &str) -> Option<&mut f64> {
        let property = property.replace('_', "-");
        let Some((stem, axis)) = property.rsplit_once('-') else {
            return (property == "speed").then_some(&mut self.speed);
        };
        let axis = ["x", "y", "z"].into_iter().position(|own| own == axis)?;
        Some(match stem {
            "translate" | "position" => &mut self.position[axis],
            "rotate" => &mut self.rotation[axis],
            "change-rotate" => &mut self.spin[axis],
            "change-translate" | "change-position" => &mut self.velocity[axis],
            _ => return None,
        })
    }

    /// Scenery has its velocity for one tick only.
    pub fn start(&self) -> DVec3 {
        overlaid(
            self.position + self.velocity * f64::from(self.level < 0.0 && self.route.is_none()),
            self.locks[0],
        )
    }

    /// Its angles, and how many degrees a second they gain. Only its Y turns the other way from ours.
    pub fn turning(&self) -> (DVec3, DVec3) {
        let (flip, held) = (DVec3::new(1.0, -1.0, 1.0), self.locks[1].map(|lock| lock.map(|_| 0.0)));
        (overlaid(self.rotation, self.locks[1]) * flip, overlaid(self.spin, held) * flip * TICKS_A_SECOND)
    }

    /// Its path in metres, and the time from which that repeats. With `remembers`, an axis that a point leaves out is
    /// settled the first time that the point is headed for.
    pub fn travel(&self, route: Option<&Route>, remembers: bool) -> ImportResult<(Path, Option<f64>)> {
        let (mut path, mut at) = (Path::default(), self.start());
        let key = |path: &mut Path, ticks: f64, at: DVec3| {
            path.pos.push((ticks / TICKS_A_SECOND, (at * METRES_A_UNIT).into()))
        };
        let Some((route, written)) = route.filter(|route| route.len() > 0).zip(self.written) else {
            let ticks = LONGEST_DRIFT * TICKS_A_SECOND;
            let end = overlaid(at + self.velocity * ticks * f64::from(self.level >= 0.0), self.locks[0]);
            [(0.0, at), (ticks, end)]
                .into_iter()
                .filter(|_| end != at)
                .for_each(|(ticks, at)| key(&mut path, ticks, at));
            return Ok((path, None));
        };
        let (last, ending) =
            (route.len() as isize - 1, Ending::of(written, "path-end")?.unwrap_or(route.ending));
        let mut step = if written.number_or("path-direction", 1.0)? < 0.0 { -1 } else { 1 };
        let (mut index, mut ticks) = ((written.count_or("path-point", 0)? as isize).min(last), 0.0);
        let (mut targets, mut states) = (vec![None; route.len()], HashMap::new());
        let mut target = |index: isize, from: DVec3| {
            let fresh = overlaid(overlaid(from, route.points[index as usize].at), self.locks[0]);
            if remembers { *targets[index as usize].get_or_insert(fresh) } else { fresh }
        };
        let mut heading = self.turning().0.y;
        let turns = (self.level > -2.0 || self.zoom == 0.0)
            && self.locks[1][1].is_none()
            && route.points.iter().any(|point| point.heading.is_some());
        key(&mut path, 0.0, at);
        // Every axis is settled after one pass, so a state comes round again within a few.
        loop {
            if turns {
                path.rot_y.push((ticks / TICKS_A_SECOND, Some(heading)));
            }
            if let Some(first) =
                states.insert((index, step, at.extend(heading).to_array().map(f64::to_bits)), ticks)
            {
                return Ok((path, Some(first / TICKS_A_SECOND)));
            }
            let (point, to) = (&route.points[index as usize], target(index, at));
            let Some(speed) = [point.speed, route.speed, self.speed]
                .into_iter()
                .find(|&speed| speed != 0.0)
                .filter(|&speed| speed > 1e-9)
            else {
                break;
            };
            // The last part of a step takes a whole tick.
            let whole = (at.distance(to) / speed).floor();
            if whole > 0.0 {
                key(&mut path, ticks + whole, at.move_towards(to, whole * speed));
            }
            (ticks, at) = (ticks + whole + 1.0, to);
            key(&mut path, ticks, at);
            if turns {
                path.rot_y.push((ticks / TICKS_A_SECOND, Some(heading)));
                heading = point.heading.map_or(heading, |angle| -angle);
            }
            let first = if step > 0 { 0 } else { last };
            index = match ending {
                _ if (0..=last).contains(&(index + step)) => index + step,
                Ending::Exit => break,
                Ending::Loop => first,
                Ending::Reverse => {
                    step = -step;
                    (index + step).clamp(0, last)
                }
                Ending::Warp => {
                    at = target(first, at);
                    key(&mut path, ticks, at);
                    (first + step).clamp(0, last)
                }
            };
        }
        path.rot_y.extend(turns.then_some((ticks / TICKS_A_SECOND, Some(heading))));
        Ok((path, None))
    }
}
