//! A* over the cells of the grid.
//!
//! A search that has gone on for a while also floods outward from the goal. So it ends as soon as either side turns out to be
//! shut in, however large the floor on the other side is.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use glam::{DVec3, IVec2, Vec3Swizzles};
use pathfinding::prelude::{astar, bfs_reach};
use smallvec::SmallVec;

use super::Goal;
use super::costs::Costs;
use super::ends::{self, Link};
use super::grid::{Footing, Grid};

/// The distance that is left counts this much more, which spares most of the search on open floors.
pub const GREED: f64 = 1.2;
/// The flood starts after this many cells.
const CELLS_BEFORE_FLOOD: usize = 4000;
/// The search takes this many cells for each that the flood takes.
const CELLS_PER_FLOODED: usize = 3;
/// Costs are whole numbers of these parts of a cell.
pub const UNITS_PER_CELL: f64 = 1000.0;
pub const MOVES: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

/// One storey of one cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Node {
    cell: IVec2,
    height_bits: u32,
}

impl Node {
    pub fn new(cell: IVec2, centre: &Footing) -> Self {
        Self { cell, height_bits: (centre.at.y as f32).to_bits() }
    }

    pub fn at(self, grid: &Grid) -> DVec3 {
        grid.centre(self.cell, f32::from_bits(self.height_bits).into())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    Start,
    At(Node),
    End,
}

pub enum Failure {
    /// One end is shut in. These places are just outside what can be reached from it.
    ShutIn(Vec<Footing>),
    GaveUp,
}

/// The corners of the cheapest way, from `start` on. A `Goal::Point` is on its floor.
pub fn search(costs: &Costs, start: DVec3, goal: Goal, max_cells: usize) -> Result<Vec<DVec3>, Failure> {
    let search = Search::new(costs, start, goal);
    let is_hopeless =
        search.entries.is_empty() || (matches!(goal, Goal::Point(_)) && search.exits.is_empty());
    if is_hopeless {
        return Err(Failure::ShutIn(Vec::new()));
    }
    let (mut done, mut flood, mut flooded) = (HashSet::new(), None, Vec::new());
    let (mut is_joined, mut is_goal_shut_in) = (false, false);
    let is_stopped = Cell::new(false);
    let successors = |state: &State| {
        let State::At(node) = *state else { return search.after_start() };
        // With `GREED`, a cell may be reached again at a slightly lower cost. Searching on from it again would gain little.
        if !done.insert(node) {
            return Successors::new();
        }
        if !is_joined && done.len() > CELLS_BEFORE_FLOOD && done.len().is_multiple_of(CELLS_PER_FLOODED) {
            match flood.get_or_insert_with(|| search.flood_from_goal()).next() {
                Some(reached) if done.contains(&reached) => is_joined = true,
                Some(reached) => flooded.push(reached),
                None => is_goal_shut_in = true,
            }
        }
        is_stopped.set(is_goal_shut_in || done.len() >= max_cells);
        search.after(node)
    };
    let is_over = |state: &State| *state == State::End || is_stopped.get();
    match astar(&State::Start, successors, |state| search.estimate(*state), is_over) {
        Some((states, _)) if states.last() == Some(&State::End) => {
            Ok(states.into_iter().filter_map(|state| search.point_of(state)).collect())
        }
        _ if is_goal_shut_in => Err(Failure::ShutIn(search.border_of(flooded))),
        Some(_) => Err(Failure::GaveUp),
        None => Err(Failure::ShutIn(search.border_of(done.into_iter().collect()))),
    }
}

type Successors = SmallVec<[(State, u64); 9]>;

struct Search<'a> {
    costs: &'a Costs<'a>,
    start: DVec3,
    goal: Goal<'a>,
    entries: Vec<Link>,
    /// For a `Goal::Point`.
    exits: Vec<Link>,
    exit_costs: HashMap<Node, f64>,
}

impl<'a> Search<'a> {
    fn new(costs: &'a Costs<'a>, start: DVec3, goal: Goal<'a>) -> Self {
        let grid = costs.grid;
        let own_cell = |end: DVec3| -> Vec<Link> {
            grid.step_to(grid.cell_at(end), end.y).map(|centre| (centre, 0.0)).into_iter().collect()
        };
        let entries =
            if costs.passes_through_walls { own_cell(start) } else { ends::from_start(costs, start) };
        let exits = match goal {
            Goal::Point(end) if costs.passes_through_walls => own_cell(end),
            Goal::Point(end) => ends::to_goal(costs, end),
            Goal::Best { .. } => Vec::new(),
        };
        // What every way must pay would only widen the search.
        let least = exits.iter().map(|&(_, cost)| cost).fold(f64::INFINITY, f64::min);
        let exit_cost = |(centre, cost): &Link| (Node::new(grid.cell_at(centre.at), centre), cost - least);
        let exit_costs = exits.iter().map(exit_cost).collect();
        Self { costs, start, goal, entries, exits, exit_costs }
    }

    fn units(&self, metres: f64) -> u64 {
        (metres / self.costs.grid.limits.cell * UNITS_PER_CELL).min(1e15) as u64
    }

    fn node_of(&self, centre: &Footing) -> Node {
        Node::new(self.costs.grid.cell_at(centre.at), centre)
    }

    fn point_of(&self, state: State) -> Option<DVec3> {
        match (state, self.goal) {
            (State::Start, _) => Some(self.start),
            (State::At(node), _) => Some(node.at(self.costs.grid)),
            (State::End, Goal::Point(end)) => Some(end),
            (State::End, Goal::Best { .. }) => None,
        }
    }

    /// The distance from a point to the goal, across the floor.
    fn distance_left(&self, point: DVec3) -> f64 {
        match self.goal {
            Goal::Point(end) => end.xz().distance(point.xz()),
            Goal::Best { centre, within, .. } => (centre.xz().distance(point.xz()) - within).max(0.0),
        }
    }

    fn estimate(&self, state: State) -> u64 {
        let State::At(node) = state else { return 0 };
        let point = node.at(self.costs.grid);
        // Without the scramble, a wide floor would be searched to its ends before the stairs.
        self.units(
            GREED * (self.distance_left(point) + self.costs.of_scramble(self.goal.centre().y - point.y)),
        )
    }

    fn after_start(&self) -> Successors {
        let entries =
            self.entries.iter().map(|(centre, cost)| (State::At(self.node_of(centre)), self.units(*cost)));
        let here = self.costs.grid.footing_at(self.start).map(|here| Footing { at: self.start, ..here });
        let staying = here.and_then(|here| self.cost_of_stopping(&here));
        entries.chain(staying.map(|cost| (State::End, self.units(cost)))).collect()
    }

    fn after(&self, node: Node) -> Successors {
        let grid = self.costs.grid;
        let mut successors = Successors::new();
        let Some(here) = grid.step_to(node.cell, node.at(grid).y) else { return successors };
        let Some(rate_here) = self.costs.rate(&here) else { return successors };
        for (next, there) in self.neighbours(node) {
            if let Some(rate) = self.costs.rate(&there) {
                let length = here.at.xz().distance(there.at.xz());
                successors.push((State::At(next), self.units(length * (rate_here + rate) / 2.0)));
            }
        }
        let is_near_goal = self.distance_left(here.at) < grid.limits.height + grid.limits.radius;
        if is_near_goal
            && let Some(cost) = self.exit_costs.get(&node).copied().or_else(|| self.cost_of_stopping(&here))
        {
            successors.push((State::End, self.units(cost)));
        }
        successors
    }

    fn neighbours(&self, node: Node) -> impl Iterator<Item = (Node, Footing)> {
        let height = f64::from(f32::from_bits(node.height_bits));
        MOVES.into_iter().filter_map(move |(x, z)| {
            let cell = node.cell + IVec2::new(x, z);
            let centre = self.costs.grid.step_to(cell, height)?;
            Some((Node::new(cell, &centre), centre))
        })
    }

    /// What it costs to end a `Goal::Best` here, if it may.
    fn cost_of_stopping(&self, here: &Footing) -> Option<f64> {
        let Goal::Best { cost, .. } = self.goal else { return None };
        let has_room =
            self.costs.passes_through_walls || here.clearance >= self.costs.grid.limits.least_clearance;
        if has_room && self.distance_left(here.at) == 0.0 { cost(here.at) } else { None }
    }

    /// The nodes from which the goal can be reached, nearest first.
    fn flood_from_goal(&self) -> impl Iterator<Item = Node> {
        let grid = self.costs.grid;
        let last: Vec<Footing> = match self.goal {
            Goal::Point(_) => self.exits.iter().map(|&(centre, _)| centre).collect(),
            Goal::Best { centre, within, .. } => (grid.cells_near(centre, within).into_iter())
                .flat_map(|cell| grid.storeys(cell))
                .filter(|here| self.costs.rate(here).is_some() && self.cost_of_stopping(here).is_some())
                .collect(),
        };
        let before = move |node: &Option<Node>| -> SmallVec<[Option<Node>; 8]> {
            match *node {
                None => last.iter().map(|centre| Some(self.node_of(centre))).collect(),
                Some(node) => (self.neighbours(node))
                    .filter(|(_, there)| self.costs.rate(there).is_some())
                    .map(|(next, _)| Some(next))
                    .collect(),
            }
        };
        bfs_reach(None, before).flatten()
    }

    /// The places beside these nodes where the walker may not be.
    fn border_of(&self, mut nodes: Vec<Node>) -> Vec<Footing> {
        nodes.sort_unstable_by_key(|node| (node.cell.y, node.cell.x, node.height_bits));
        let beside = nodes.into_iter().flat_map(|node| self.neighbours(node)).map(|(_, there)| there);
        beside.filter(|there| self.costs.rate(there).is_none()).collect()
    }
}
