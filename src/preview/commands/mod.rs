//! Every command of the window, with its name and its keys. The menus and the list of keys are both made from this table.

mod keyboard;
mod perform;

use eframe::egui::{Context, Key, KeyboardShortcut, Modifiers};

pub use self::keyboard::KeyboardHolders;
use super::editing::Tool;
use super::viewport::{AxisView, Overlay};
use crate::render::Backend;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    New,
    Open,
    Save,
    SaveAs,
    AddModel {
        is_actor: bool,
    },
    SaveStill,
    RenderFilm,
    Reload,

    Undo,
    Redo,
    Copy,
    Paste {
        is_mirrored: bool,
    },
    Duplicate,
    Delete,
    SelectAllKeys,
    /// Stops a render, or else lets go of the keys or of what is chosen.
    Cancel,
    /// Starts to move, turn or scale what is chosen.
    Transform(Tool),
    UseGizmo(Tool),
    NextGizmo,
    ToggleLamp,

    SetKey,
    KeyPose,
    Reset,
    MirrorPose,
    MirrorLimb,
    LinkLimb,
    AddLayer,
    SetCameraKey,
    CopyCameraKey,

    ToggleRigging,
    AddBone,
    AutoRig,
    WriteOutBones,

    ToggleFreeCamera,
    FrameSelection,
    FrameAll,
    LookAlong(AxisView),
    Toggle(Overlay),
    ToggleFog,
    UseBackend(Backend),

    PlayOrPause,
    /// By this many frames.
    Step(i64),
    /// To the frame of this number.
    Seek(i64),
    SeekEnd,
    /// To the next key, or with -1 the one before.
    SeekKey(i8),
    ToggleLoop,
    /// By this many places up the list of speeds.
    ShiftSpeed(isize),
    ToggleCurves,
    FitTimeline,

    ToggleShortcuts,
}

pub struct Command {
    pub action: Action,
    pub label: &'static str,
    pub keys: &'static [(Modifiers, Key)],
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

const fn command(label: &'static str, keys: &'static [(Modifiers, Key)], action: Action) -> Command {
    Command { action, label, keys }
}

/// Each menu's name and its commands.
pub const MENUS: [(&str, &[Command]); 7] = [
    ("File", FILE),
    ("Edit", EDIT),
    ("Animate", ANIMATE),
    ("Rig", RIG),
    ("View", VIEW),
    ("Time", TIME),
    ("Help", &[command("Keys and Mouse", &[(PLAIN, Key::F1)], Action::ToggleShortcuts)]),
];

const FILE: &[Command] = &[
    command("New Scene", &[(CTRL, Key::N)], Action::New),
    command("Open...", &[(CTRL, Key::O)], Action::Open),
    command("Save", &[(CTRL, Key::S)], Action::Save),
    command("Save As...", &[(CTRL_SHIFT, Key::S)], Action::SaveAs),
    command("Add Model as Actor...", &[], Action::AddModel { is_actor: true }),
    command("Add Model as Prop...", &[], Action::AddModel { is_actor: false }),
    command("Save Still", &[(PLAIN, Key::F12)], Action::SaveStill),
    command("Render Film", &[(CTRL, Key::R)], Action::RenderFilm),
    command("Reload", &[(PLAIN, Key::F5)], Action::Reload),
];

const EDIT: &[Command] = &[
    command("Undo", &[(CTRL, Key::Z)], Action::Undo),
    command("Redo", &[(CTRL, Key::Y), (CTRL_SHIFT, Key::Z)], Action::Redo),
    command("Move", &[(PLAIN, Key::G)], Action::Transform(Tool::Move)),
    command("Turn", &[(PLAIN, Key::R)], Action::Transform(Tool::Turn)),
    command("Scale", &[(PLAIN, Key::S)], Action::Transform(Tool::Scale)),
    command("Next Gizmo", &[(PLAIN, Key::Q)], Action::NextGizmo),
    command("Copy Keys or Pose", &[(CTRL, Key::C)], Action::Copy),
    command("Paste", &[(CTRL, Key::V)], Action::Paste { is_mirrored: false }),
    command("Paste Pose Mirrored", &[(CTRL_SHIFT, Key::V)], Action::Paste { is_mirrored: true }),
    command("Duplicate", &[(SHIFT, Key::D)], Action::Duplicate),
    command("Delete", &[(PLAIN, Key::Delete), (PLAIN, Key::Backspace)], Action::Delete),
    command("Add or Remove Lamp", &[], Action::ToggleLamp),
    command("Select All Keys", &[(PLAIN, Key::A)], Action::SelectAllKeys),
    command("Cancel or Deselect", &[(PLAIN, Key::Escape)], Action::Cancel),
];

const ANIMATE: &[Command] = &[
    command("Set Key", &[(PLAIN, Key::I)], Action::SetKey),
    command("Key the Whole Pose", &[(SHIFT, Key::I)], Action::KeyPose),
    command("Reset Bone or Pose", &[(Modifiers::ALT, Key::R)], Action::Reset),
    command("Mirror Pose", &[(PLAIN, Key::M)], Action::MirrorPose),
    command("Mirror Limb to the Other Side", &[(SHIFT, Key::M)], Action::MirrorLimb),
    command("Alternate Limb with the Other Side", &[], Action::LinkLimb),
    command("New Additive Layer", &[], Action::AddLayer),
    command("Set Camera Key from View", &[(PLAIN, Key::K)], Action::SetCameraKey),
    command("Copy View as Camera Key", &[(SHIFT, Key::K)], Action::CopyCameraKey),
];

const RIG: &[Command] = &[
    command("Edit Skeleton", &[(PLAIN, Key::E)], Action::ToggleRigging),
    command("Add Bone", &[(SHIFT, Key::A)], Action::AddBone),
    command("Fit a Skeleton Automatically", &[], Action::AutoRig),
    command("Write Out the Bones", &[], Action::WriteOutBones),
];

const VIEW: &[Command] = &[
    command("Free or Scene Camera", &[(PLAIN, Key::C)], Action::ToggleFreeCamera),
    command("Frame Selection", &[(PLAIN, Key::F)], Action::FrameSelection),
    command("Frame All", &[(SHIFT, Key::F)], Action::FrameAll),
    command("From the Front", &[(PLAIN, Key::Num1)], Action::LookAlong(AxisView::Front)),
    command("From the Side", &[(PLAIN, Key::Num3)], Action::LookAlong(AxisView::Side)),
    command("From the Top", &[(PLAIN, Key::Num7)], Action::LookAlong(AxisView::Top)),
    command("All Bones", &[(PLAIN, Key::B)], Action::Toggle(Overlay::Bones)),
    command("All Paths", &[(PLAIN, Key::P)], Action::Toggle(Overlay::Paths)),
    command("Onion Skins", &[(PLAIN, Key::O)], Action::Toggle(Overlay::OnionSkins)),
    command("Joint's Trail", &[(PLAIN, Key::T)], Action::Toggle(Overlay::Trail)),
    command("Bone's Weights", &[(PLAIN, Key::H)], Action::Toggle(Overlay::Weights)),
    command("Wireframe", &[(PLAIN, Key::W)], Action::Toggle(Overlay::Wireframe)),
    command("Film's Look in the Free View", &[(PLAIN, Key::Z)], Action::Toggle(Overlay::FilmLook)),
    command("Fog in the Free View", &[], Action::ToggleFog),
    command("Draw on the CPU", &[], Action::UseBackend(Backend::Cpu)),
    command("Draw on the GPU", &[], Action::UseBackend(Backend::Gpu)),
];

const TIME: &[Command] = &[
    command("Play or Pause", &[(PLAIN, Key::Space)], Action::PlayOrPause),
    command("Previous Frame", &[(PLAIN, Key::ArrowLeft)], Action::Step(-1)),
    command("Next Frame", &[(PLAIN, Key::ArrowRight)], Action::Step(1)),
    command("Back Ten Frames", &[(SHIFT, Key::ArrowLeft)], Action::Step(-10)),
    command("On Ten Frames", &[(SHIFT, Key::ArrowRight)], Action::Step(10)),
    command("Previous Key", &[(PLAIN, Key::ArrowDown)], Action::SeekKey(-1)),
    command("Next Key", &[(PLAIN, Key::ArrowUp)], Action::SeekKey(1)),
    command("First Frame", &[(PLAIN, Key::Home)], Action::Seek(0)),
    command("Last Frame", &[(PLAIN, Key::End)], Action::SeekEnd),
    command("Loop Playback", &[(PLAIN, Key::L)], Action::ToggleLoop),
    command("Play Slower", &[(PLAIN, Key::OpenBracket)], Action::ShiftSpeed(-1)),
    command("Play Faster", &[(PLAIN, Key::CloseBracket)], Action::ShiftSpeed(1)),
    command("Curves or Keys", &[(PLAIN, Key::V)], Action::ToggleCurves),
    command("Fit the Film in the Timeline", &[(SHIFT, Key::Home)], Action::FitTimeline),
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    MENUS.into_iter().flat_map(|(_, commands)| commands)
}

impl Action {
    /// Its first key, as the system writes that.
    pub fn key_name(self, context: &Context) -> Option<String> {
        let &(modifiers, key) = all().find(|command| command.action == self)?.keys.first()?;
        Some(match key {
            Key::OpenBracket | Key::CloseBracket => key.symbol_or_name().to_owned(),
            _ => context.format_shortcut(&KeyboardShortcut::new(modifiers, key)),
        })
    }

    fn of_key(modifiers: Modifiers, key: Key) -> Option<Self> {
        let find = |pressed: Modifiers| {
            let has_key = |&(wanted, own): &(Modifiers, Key)| own == key && pressed.matches_exact(wanted);
            Some(all().find(|command| command.keys.iter().any(has_key))?.action)
        };
        // On some keyboards, digits and brackets need Shift or AltGr.
        let is_symbol =
            matches!(key, Key::Num1 | Key::Num3 | Key::Num7 | Key::OpenBracket | Key::CloseBracket);
        find(if is_symbol { PLAIN } else { modifiers })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_has_one_meaning() {
        for command in all() {
            for &(modifiers, key) in command.keys {
                assert_eq!(Action::of_key(modifiers, key), Some(command.action), "{}", command.label);
            }
        }
    }
}
