//! The tree on the left: the camera, the actors with their bones, meshes and clips, the props and the lights.

use std::collections::HashSet;

use eframe::egui::{
    Align2, Color32, FontId, Id, Rect, Role, ScrollArea, Sense, Shape, Stroke, TextEdit, Ui, WidgetInfo, vec2,
};

use crate::anim::Bone;
use crate::base::diagnostic::printable;
use crate::base::ids::{BoneId, ObjectId, TiSlice, ti_vec};
use crate::base::names::caseless;
use crate::preview::app::App;
use crate::preview::selection::Selection;
use crate::preview::viewport::Part;
use crate::scene::Scene;

// Lengths are in points.
const ROW_HEIGHT: f32 = 18.0;
const INDENT: f32 = 11.0;
/// A bone is indented this much more than its parent, up to a depth, so that a long chain stays readable.
const BONE_INDENT: f32 = 5.0;
const DEEPEST_BONE: usize = 9;

#[derive(Default)]
pub struct Outliner {
    /// The branches that are not as they start out.
    toggled: HashSet<Branch>,
    filter: String,
    should_reveal: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Branch {
    Actors,
    Props,
    Lights,
    Object(ObjectId),
    Bones(ObjectId),
    Meshes(ObjectId),
    Clips(ObjectId),
}

struct Line {
    name: String,
    indent: f32,
    branch: Option<Branch>,
    selection: Option<Selection>,
    /// What its eye hides.
    part: Option<Part>,
}

impl Outliner {
    /// Opens the branches above what is chosen, and scrolls to it, when it is next shown.
    pub fn reveal_selection(&mut self) {
        self.should_reveal = true;
    }

    /// While there is a filter, every branch is open.
    fn is_open(&self, branch: Branch) -> bool {
        let starts_open =
            matches!(branch, Branch::Actors | Branch::Props | Branch::Lights | Branch::Object(ObjectId(0)));
        !self.filter.is_empty() || starts_open != self.toggled.contains(&branch)
    }

    fn set_open(&mut self, branch: Branch, is_open: bool) {
        if self.is_open(branch) != is_open && !self.toggled.remove(&branch) {
            self.toggled.insert(branch);
        }
    }

    fn open_down_to(&mut self, selection: &Selection, scene: &Scene) {
        let Some(id) = selection.object_in(scene) else { return };
        self.set_open(if scene.objects[id].is_actor() { Branch::Actors } else { Branch::Props }, true);
        if scene.objects[id].is_actor() {
            self.set_open(Branch::Object(id), true);
        }
        if let Selection::Bone(..) = selection {
            self.set_open(Branch::Bones(id), true);
        }
    }

    fn lines(&self, scene: &Scene) -> Vec<Line> {
        let mut lines = vec![Line::leaf("Camera", 0.0, Selection::Camera, None)];
        let groups = [
            (Branch::Actors, "Actors", Vec::from_iter(scene.actors())),
            (
                Branch::Props,
                "Props",
                scene.props().filter(|&id| scene.objects[id].copy_of.is_none()).collect(),
            ),
        ];
        for (branch, name, objects) in groups {
            if self.add_heading(&mut lines, branch, name, objects.len(), 0.0) {
                for id in objects {
                    self.add_object(&mut lines, scene, id);
                }
            }
        }
        if self.add_heading(&mut lines, Branch::Lights, "Lights", scene.lights.len(), 0.0) {
            let line = |light| {
                Line::leaf(
                    &format!("light {}", light + 1),
                    INDENT,
                    Selection::Light(light),
                    Some(Part::Light(light)),
                )
            };
            lines.extend((0..scene.lights.len()).map(line));
        }
        if self.filter.is_empty() { lines } else { filtered(lines, &caseless(self.filter.trim())) }
    }

    /// Says whether what is under it shows. With nothing under it, there is no heading.
    fn add_heading(
        &self,
        lines: &mut Vec<Line>,
        branch: Branch,
        name: &str,
        count: usize,
        indent: f32,
    ) -> bool {
        if count > 0 {
            lines.push(Line {
                name: format!("{name} ({count})"),
                indent,
                branch: Some(branch),
                selection: None,
                part: None,
            });
        }
        count > 0 && self.is_open(branch)
    }

    fn add_object(&self, lines: &mut Vec<Line>, scene: &Scene, id: ObjectId) {
        let object = &scene.objects[id];
        let (bones, meshes, clips) = (object.bones(), &object.body.mesh_names, &object.clips.names);
        let has_parts = bones.len() + meshes.len() + clips.len() > 0;
        let line =
            Line::leaf(&object.name, INDENT, Selection::Object(id), Some(Part::Object(object.name.clone())));
        lines.push(Line { branch: has_parts.then_some(Branch::Object(id)), ..line });
        if !self.is_open(Branch::Object(id)) {
            return;
        }
        if self.add_heading(lines, Branch::Clips(id), "Clips", clips.len(), 2.0 * INDENT) {
            lines.extend(
                clips
                    .iter()
                    .map(|name| Line::leaf(name, 2.5 * INDENT, Selection::Clip(id, name.clone()), None)),
            );
        }
        if self.add_heading(lines, Branch::Meshes(id), "Meshes", meshes.len(), 2.0 * INDENT) {
            let part = |name: &String| Some(Part::Mesh(object.name.clone(), name.clone()));
            lines.extend(
                meshes.iter().map(|name| {
                    Line::leaf(name, 2.5 * INDENT, Selection::Mesh(id, name.clone()), part(name))
                }),
            );
        }
        if self.add_heading(lines, Branch::Bones(id), "Bones", bones.len(), 2.0 * INDENT) {
            for (bone, depth) in depth_first(bones) {
                let name = &bones[bone].name;
                let indent = 2.5 * INDENT + BONE_INDENT * depth.min(DEEPEST_BONE) as f32;
                lines.push(Line::leaf(
                    name,
                    indent,
                    Selection::Bone(id, name.clone()),
                    Some(Part::Bone(object.name.clone(), name.clone())),
                ));
            }
        }
    }
}

impl Line {
    fn leaf(name: &str, indent: f32, selection: Selection, part: Option<Part>) -> Self {
        Self { name: name.to_owned(), indent, branch: None, selection: Some(selection), part }
    }
}

/// The lines whose names hold the filter, with the branches above them.
fn filtered(lines: Vec<Line>, filter: &str) -> Vec<Line> {
    let mut kept = Vec::new();
    let mut indent_below = f32::NEG_INFINITY;
    for line in lines.into_iter().rev() {
        let is_above_a_match = line.branch.is_some() && line.indent < indent_below;
        if is_above_a_match || line.selection.is_some() && caseless(&line.name).contains(filter) {
            indent_below = line.indent;
            kept.push(line);
        }
    }
    kept.reverse();
    kept
}

pub fn show(ui: &mut Ui, app: &mut App) {
    ui.add_space(4.0);
    ui.add(TextEdit::singleline(&mut app.outliner.filter).hint_text("Find").desired_width(f32::INFINITY))
        .accessible_name("Find");
    let Some(scene) = app.scene.clone() else { return };
    let should_reveal = std::mem::take(&mut app.outliner.should_reveal);
    if should_reveal {
        app.outliner.open_down_to(&app.selection, &scene);
    }
    let lines = app.outliner.lines(&scene);
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let (all, _) = ui
            .allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT * lines.len() as f32), Sense::hover());
        for (index, line) in lines.iter().enumerate() {
            let rect = Rect::from_min_size(
                all.min + vec2(0.0, ROW_HEIGHT * index as f32),
                vec2(all.width(), ROW_HEIGHT),
            );
            if should_reveal && line.selection.as_ref() == Some(&app.selection) {
                ui.scroll_to_rect(rect, None);
            }
            if ui.is_rect_visible(rect) {
                show_line(ui, app, line, index, rect);
            }
        }
    });
}

fn show_line(ui: &Ui, app: &mut App, line: &Line, index: usize, rect: Rect) {
    let id = ui.scope_id().with(index);
    let is_chosen = line.selection.as_ref() == Some(&app.selection);
    let is_hidden = line.part.as_ref().is_some_and(|part| app.view.hidden.contains(part));
    let response = ui.interact(rect, id, Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_chosen, &line.name));
    if is_chosen || response.hovered() {
        let fill = if is_chosen { ui.visuals().selection.bg_fill } else { Color32::from_white_alpha(12) };
        ui.painter().rect_filled(rect, 2.0, fill);
    }
    let arrow = Rect::from_min_size(rect.min + vec2(line.indent, 0.0), vec2(14.0, ROW_HEIGHT));
    // The scroll bar lies over the right edge.
    let eye = Rect::from_min_size(rect.right_top() - vec2(28.0, 0.0), vec2(18.0, ROW_HEIGHT));
    let colour = match (is_hidden, is_chosen || line.selection.is_none()) {
        (true, _) => Color32::GRAY,
        (_, true) => ui.visuals().strong_text_color(),
        _ => ui.visuals().text_color(),
    };
    let name = printable(&line.name);
    ui.painter_at(rect.with_max_x(eye.left())).text(
        arrow.right_center(),
        Align2::LEFT_CENTER,
        name,
        FontId::proportional(12.5),
        colour,
    );

    if let Some(branch) = line.branch {
        let is_open = app.outliner.is_open(branch);
        let corners = if is_open {
            [(-4.0, -2.5), (4.0, -2.5), (0.0, 3.5)]
        } else {
            [(-2.5, -4.0), (3.5, 0.0), (-2.5, 4.0)]
        };
        ui.painter().add(Shape::convex_polygon(
            corners.map(|(x, y)| arrow.center() + vec2(x, y)).into(),
            colour,
            Stroke::NONE,
        ));
        if ui.interact(arrow, id.with("arrow"), Sense::CLICK).clicked()
            || response.clicked() && line.selection.is_none()
        {
            app.outliner.set_open(branch, !is_open);
        }
    }
    if let Some(part) = &line.part {
        show_eye(ui, app, part, eye, id, &line.name);
    }
    if response.clicked()
        && let Some(selection) = &line.selection
    {
        app.select(selection.clone());
    }
}

fn show_eye(ui: &Ui, app: &mut App, part: &Part, rect: Rect, id: Id, name: &str) {
    let is_hidden = app.view.hidden.contains(part);
    let response = ui.interact(rect, id.with("eye"), Sense::CLICK);
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, true, !is_hidden, format!("Show {name}")));
    let colour = Color32::from_gray(if response.hovered() {
        240
    } else if is_hidden {
        95
    } else {
        150
    });
    ui.painter().add(Shape::ellipse_stroke(rect.center(), vec2(5.5, 3.2), Stroke::new(1.0, colour)));
    if is_hidden {
        ui.painter()
            .line_segment([rect.center() + vec2(-5.0, 4.5), rect.center() + vec2(5.0, -4.5)], (1.2, colour));
    } else {
        ui.painter().circle_filled(rect.center(), 1.7, colour);
    }
    if response.on_hover_text("Show or hide it in this window. The film is not changed").clicked()
        && !app.view.hidden.remove(part)
    {
        app.view.hidden.insert(part.clone());
    }
}

/// Each bone and its depth, with children straight after their parent.
fn depth_first(bones: &TiSlice<BoneId, Bone>) -> Vec<(BoneId, usize)> {
    let mut children = ti_vec![Vec::new(); bones.len()];
    let mut stack = Vec::new();
    // Backward, so that they come off the stack in the skeleton's order.
    for (id, bone) in bones.iter_enumerated().rev() {
        match bone.parent {
            Some(parent) => children[parent].push(id),
            None => stack.push((id, 0)),
        }
    }
    let mut order = Vec::new();
    while let Some((bone, depth)) = stack.pop() {
        order.push((bone, depth));
        stack.extend(children[bone].iter().map(|&child| (child, depth + 1)));
    }
    order
}
