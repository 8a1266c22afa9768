//! Builds small FBX files in the text form, in metres and with Y up.

use rigreel::{Loader, Scene};

/// An object's number in its file.
pub type Id = usize;

pub const SCENE_ROOT: Id = 0;
const TICKS_A_SECOND: f64 = 46_186_158_000.0;

/// The flags of a key, which say how the curve leaves it. Cubic keys are level.
pub const STEP: u32 = 0x2;
pub const LINEAR: u32 = 0x4;
pub const CUBIC: u32 = 0x408;

/// A property, and the component of it that a curve drives.
pub type Channel = [&'static str; 2];

pub const MOVE_X: Channel = ["Lcl Translation", "d|X"];
pub const TURN_Z: Channel = ["Lcl Rotation", "d|Z"];
pub const VISIBILITY: Channel = ["Visibility", "d|Visibility"];
pub const DEFORM: Channel = ["DeformPercent", "d|DeformPercent"];

#[derive(Default)]
pub struct TextFbx {
    /// The exporter's name.
    pub creator: &'static str,
    objects: Vec<String>,
    connections: Vec<String>,
    /// That of the last take.
    layer: Id,
}

impl TextFbx {
    /// Adds an object of this class, name and kind, and connects it to `owner`.
    pub fn add(&mut self, heading: [&str; 3], body: &str, owner: Id) -> Id {
        let id = self.add_unconnected(heading, body);
        self.connect(id, owner);
        id
    }

    pub fn add_unconnected(&mut self, [class, name, kind]: [&str; 3], body: &str) -> Id {
        let id = self.objects.len() + 1;
        self.objects.push(format!("{class}: {id}, \"{class}::{name}\", \"{kind}\" {{\n{body}\n}}"));
        id
    }

    pub fn connect(&mut self, object: Id, owner: Id) {
        self.connections.push(format!("C: \"OO\",{object},{owner}"));
    }

    /// A node without a mesh. Each property is a name and its numbers.
    pub fn node(&mut self, name: &str, parent: Id, properties: &[(&str, &str)]) -> Id {
        self.add(["Model", name, "Null"], &properties70(properties), parent)
    }

    /// Gives `node` a square of side 2 that faces +Z. Its first vertex is at the bottom left.
    pub fn square(&mut self, node: Id) -> Id {
        let vertices = array("Vertices", [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]);
        self.add(["Geometry", "", "Mesh"], &(vertices + &array("PolygonVertexIndex", [0, 1, 2, -4])), node)
    }

    /// A node with a square.
    pub fn card(&mut self, name: &str, parent: Id, properties: &[(&str, &str)]) -> Id {
        let node = self.node(name, parent, properties);
        self.square(node);
        node
    }

    /// Starts a take, which the curves that follow belong to. Its `range` is in seconds.
    pub fn take(&mut self, name: &str, range: Option<[f64; 2]>) {
        let body = range.map_or(String::new(), |range| {
            let [start, stop] = range.map(|t| ticks(t).to_string());
            properties70(&[("LocalStart", &start), ("LocalStop", &stop)])
        });
        let stack = self.add_unconnected(["AnimationStack", name, ""], &body);
        self.layer = self.add(["AnimationLayer", "", ""], "", stack);
    }

    /// Each key is a time in seconds and a value. `more` is added to the curve's text.
    pub fn curve(
        &mut self,
        owner: Id,
        [property, component]: Channel,
        flags: u32,
        keys: &[(f64, f64)],
        more: &str,
    ) {
        let body = [
            array("KeyTime", keys.iter().map(|key| ticks(key.0))),
            array("KeyValueFloat", keys.iter().map(|key| key.1)),
            array("KeyAttrFlags", [flags]),
            array("KeyAttrDataFloat", [0; 4]),
            array("KeyAttrRefCount", [keys.len()]),
        ];
        let value = self.add(["AnimationCurveNode", "", ""], "", self.layer);
        let curve = self.add_unconnected(["AnimationCurve", "", ""], &(body.concat() + more));
        self.connections.push(format!("C: \"OP\",{value},{owner}, \"{property}\""));
        self.connections.push(format!("C: \"OP\",{curve},{value}, \"{component}\""));
    }

    pub fn text(&self) -> String {
        let header = format!("FBXHeaderExtension: {{\nFBXVersion: 7400\nCreator: \"{}\"\n}}", self.creator);
        let settings = properties70(&[("UnitScaleFactor", "100")]);
        let [objects, connections] = [&self.objects, &self.connections].map(|lines| lines.join("\n"));
        format!(
            "; FBX 7.4.0 project file\n{header}\nGlobalSettings: {{\n{settings}}}\nObjects: {{\n{objects}\n}}\nConnections: {{\n{connections}\n}}\n"
        )
    }

    /// As the command line loads it.
    pub fn load(&self) -> Scene {
        Loader::new().load_text(&self.text(), "a.fbx").unwrap()
    }
}

fn ticks(seconds: f64) -> i64 {
    (seconds * TICKS_A_SECOND).round() as i64
}

pub fn array(name: &str, numbers: impl IntoIterator<Item = impl ToString>) -> String {
    let numbers: Vec<_> = numbers.into_iter().map(|number| number.to_string()).collect();
    format!("{name}: *{} {{\na: {}\n}}\n", numbers.len(), numbers.join(","))
}

/// Each property is a name and its numbers.
pub fn properties70(properties: &[(&str, &str)]) -> String {
    let lines: Vec<_> = properties
        .iter()
        .map(|(name, numbers)| format!("P: \"{name}\", \"\", \"\", \"A\",{numbers}"))
        .collect();
    format!("Properties70: {{\n{}\n}}\n", lines.join("\n"))
}

/// What a curve does on the `Pre` or `Post` side of its keys: `R` repeats, `M` mirrors, and `A` repeats from where it ended.
pub fn extrapolation(side: &str, mode: char) -> String {
    format!("{side}-Extrapolation: {{\nType: {}\nRepetition: -1\n}}", u32::from(mode))
}
