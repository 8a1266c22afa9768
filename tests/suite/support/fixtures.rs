//! Inputs that several tests share, most of them small files in other tools' formats.

use std::f32::consts::FRAC_1_SQRT_2;
use std::io::Write;

use serde_json::{Value, json};

use super::{Folder, data_url, edit, face_on, png, repository};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
/// The quaternion of a quarter turn about Z.
pub const QUARTER: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// The example figure, whose walk rolls each foot.
pub fn walker(path: Value) -> Value {
    let part = |name: &str| json!(repository(&format!("scenes/parts/{name}.json")));
    let idle = json!({"tracks": {"chest": [{"rot": [0, 0, 0]}]}});
    let actor = json!({"model": part("model"), "skeleton": part("skeleton"), "clips": {"walk": part("motion"), "idle": idle},
        "play": [{"clip": "walk", "speed": "auto"}], "plant": true, "path": path});
    face_on(actor)
}

/// A glTF file under construction.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    buffer: Vec<u8>,
}

impl Gltf {
    /// One node, `card`, with a square of side 2 that faces +Z. Its UVs run from 0 at the top left to 1.
    pub fn card() -> Self {
        let json = json!({"asset": {"version": "2.0"}, "bufferViews": [], "accessors": [], "materials": [{}], "animations": []});
        let mut gltf = Self { json, buffer: Vec::new() };
        let positions = gltf.floats("VEC3", &[-1., -1., 0., 1., -1., 0., 1., 1., 0., -1., 1., 0.]);
        let uvs = gltf.floats("VEC2", &[0., 1., 1., 1., 1., 0., 0., 0.]);
        let indices = gltf.bytes("SCALAR", &[0, 1, 2, 0, 2, 3]);
        let primitive = json!({"attributes": {"POSITION": positions, "TEXCOORD_0": uvs}, "indices": indices, "material": 0});
        gltf.set("/meshes", json!([{"primitives": [primitive]}]))
            .set("/nodes", json!([{"name": "card", "mesh": 0}]));
        gltf
    }

    /// The card with its right edge on `tip`, which hangs from `root` through a plain node; a small rigid `flag` on `tip`;
    /// a morph target; a texture; and the clips `bend` and `smile`.
    pub fn rigged() -> Self {
        let mut gltf = Self::card();
        let rigid = gltf.json["meshes"][0].clone();
        let joints = gltf.bytes("VEC4", &[0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0]);
        let weights = gltf.bytes("VEC4", &[255, 0, 0, 0].repeat(4));
        let shifted = |x: f32| [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, 0., 0., 1.];
        let binds = gltf.floats("MAT4", &[shifted(0.0), shifted(-1.0)].concat());
        let offsets = gltf.floats("VEC3", &[0., -1., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0.]);
        let nodes = json!([
            {"name": "card", "mesh": 0, "skin": 0, "translation": [9, 9, 9]},
            {"name": "root", "children": [2]},
            {"name": "between", "translation": [0.5, 0, 0], "scale": [2, 2, 2], "children": [3]},
            {"name": "tip", "translation": [0.25, 0, 0], "scale": [0.5, 0.5, 0.5], "children": [4]},
            {"name": "flag", "mesh": 1, "translation": [1, 0, 0], "scale": [-0.25, 0.25, 0.25]},
        ]);
        let mesh = gltf.json["meshes"][0].clone();
        gltf.set("/meshes", json!([mesh, rigid]))
            .set("/nodes", nodes)
            .set("/skins", json!([{"joints": [1, 3], "inverseBindMatrices": binds}]))
            .set(&format!("/accessors/{weights}/normalized"), json!(true))
            .set("/meshes/0/primitives/0/attributes/JOINTS_0", joints.into())
            .set("/meshes/0/primitives/0/attributes/WEIGHTS_0", weights.into())
            .set("/meshes/0/primitives/0/targets", json!([{"POSITION": offsets}]))
            .set("/meshes/0/extras", json!({"targetNames": ["droop"]}))
            .texture(&png(2, &[RED, BLUE]))
            .clip("bend", (3, "rotation", "LINEAR"), "VEC4", &[[0., 0., 0., 1.], QUARTER].concat())
            .clip("smile", (0, "weights", "LINEAR"), "SCALAR", &[0., 1.]);
        gltf
    }

    pub fn set(&mut self, pointer: &str, value: Value) -> &mut Self {
        self.json = edit(self.json.take(), &[(pointer, value)]);
        self
    }

    fn push(&mut self, list: &str, entry: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(entry);
        list.len() - 1
    }

    /// Adds a buffer view, and gives its index.
    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, kind: &str, component: u32, numbers: usize, bytes: &[u8]) -> usize {
        let width = match kind {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => panic!("no accessor type {kind}"),
        };
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "type": kind, "count": numbers / width}),
        )
    }

    /// Adds an accessor of 32-bit floats, and gives its index.
    pub fn floats(&mut self, kind: &str, values: &[f32]) -> usize {
        self.accessor(
            kind,
            5126,
            values.len(),
            &Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes())),
        )
    }

    /// Adds an accessor of unsigned bytes, and gives its index.
    pub fn bytes(&mut self, kind: &str, values: &[u8]) -> usize {
        self.accessor(kind, 5121, values.len(), values)
    }

    pub fn texture(&mut self, png: &[u8]) -> &mut Self {
        self.set("/images", json!([{"uri": data_url(png)}]))
            .set("/samplers", json!([{}]))
            .set("/textures", json!([{"source": 0, "sampler": 0}]))
            .set("/materials/0/pbrMetallicRoughness/baseColorTexture", json!({"index": 0}))
    }

    /// Adds a clip of one channel, with keys at 0 and 2 seconds.
    pub fn clip(
        &mut self,
        name: &str,
        (node, path, interpolation): (usize, &str, &str),
        kind: &str,
        values: &[f32],
    ) -> &mut Self {
        let sampler = json!({"input": self.floats("SCALAR", &[0., 2.]), "output": self.floats(kind, values), "interpolation": interpolation});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        self.push("animations", json!({"name": name, "samplers": [sampler], "channels": [channel]}));
        self
    }

    /// The `.gltf` form, with its buffer in a data URL.
    pub fn text(&self) -> String {
        let buffers = json!([{"byteLength": self.buffer.len(), "uri": data_url(&self.buffer)}]);
        format!("{:#}", edit(self.json.clone(), &[("/buffers", buffers)]))
    }

    /// The `.glb` form.
    pub fn binary(&self) -> Vec<u8> {
        let mut text =
            edit(self.json.clone(), &[("/buffers", json!([{"byteLength": self.buffer.len()}]))]).to_string();
        text += &" ".repeat(text.len().next_multiple_of(4) - text.len());
        let word = |number: usize| (number as u32).to_le_bytes();
        let sizes = [28 + text.len() + self.buffer.len(), text.len(), self.buffer.len()].map(word);
        [
            b"glTF",
            &word(2)[..],
            &sizes[0],
            &sizes[1],
            b"JSON",
            text.as_bytes(),
            &sizes[2],
            b"BIN\0",
            &self.buffer,
        ]
        .concat()
    }
}

/// A red square on `left` and a textured one on `right`, side by side from -1 to 1.
pub const OBJ: &str = "mtllib my walls.mtl
v -1 -1 0\nv 0 -1 0\nv 0 1 0\nv -1 1 0\nv 1 -1 0\nv 1 1 0 # a remark
vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1
o left\nusemtl paint\nf 1//1 2//1 \\\n 3//1 4//1
o right\nusemtl paper\ns off\nf 2/1 -2/2 -1/3 3/4
";

pub const MTL: &str =
    "newmtl paint\nKd 1 0 0\nnewmtl paper\nKd 1 1 0.5\nmap_Kd -s 2 1 1 -bm 1 C:\\art\\wall paper.png\n";

pub fn obj_folder() -> Folder {
    let folder = Folder::holding("wall.obj", OBJ);
    folder.write("my walls.mtl", MTL);
    folder.write("Textures/wall paper.png", png(2, &[RED, BLUE]));
    folder
}

/// An arm along X with two bones of length 10, and two frames half a second apart.
pub const BVH: &str = "HIERARCHY
ROOT rig:base\n{\n OFFSET 0 0 0\n CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
 JOINT upper arm\n {\n  OFFSET 10 0 0\n  CHANNELS 3 Yrotation Xrotation Zrotation
  JOINT tip {\n   OFFSET 10 0 0\n   CHANNELS 0\n   End Site\n   {\n    OFFSET 1 0 0\n   }\n  }\n }\n}
MOTION\nFrames: 3\nFrame Time: 0.5
0 0 0 0 0 0 0 0 0
1 2 3 0 0 0 90 0 90
1 2 3 90 0 90 0 0 0
";

/// Z-up and in centimetres: a square of side 2 m with a blue material, a blend shape, and its right edge on `tip`, which
/// turns a quarter about the file's Y in a take of one second.
pub const FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
 P: "UpAxis", "int", "Integer", "",2
 P: "UpAxisSign", "int", "Integer", "",1
 P: "FrontAxis", "int", "Integer", "",1
 P: "FrontAxisSign", "int", "Integer", "",-1
 P: "CoordAxis", "int", "Integer", "",0
 P: "CoordAxisSign", "int", "Integer", "",1
 P: "UnitScaleFactor", "double", "Number", "",1
} }
Objects: {
 Geometry: 1, "Geometry::", "Mesh" {
  Vertices: *12 { a: -100,0,-100,100,0,-100,100,0,100,-100,0,100 }
  PolygonVertexIndex: *4 { a: 0,1,2,-4 }
  LayerElementUV: 0 {
   MappingInformationType: "ByPolygonVertex"
   ReferenceInformationType: "Direct"
   UV: *8 { a: 0,0,1,0,1,1,0,1 }
  }
 }
 Model: 2, "Model::card", "Mesh" { }
 Model: 3, "Model::root", "LimbNode" { }
 Model: 4, "Model::tip", "LimbNode" { Properties70: {
  P: "Lcl Translation", "Lcl Translation", "", "A",100,0,0
 } }
 Material: 5, "Material::paint", "" { Properties70: {
  P: "DiffuseColor", "Color", "", "A",0,0,1
 } }
 Deformer: 6, "Deformer::", "Skin" { }
 Deformer: 7, "SubDeformer::", "Cluster" {
  Indexes: *2 { a: 0,3 }
  Weights: *2 { a: 1,1 }
  Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
  TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
 }
 Deformer: 8, "SubDeformer::", "Cluster" {
  Indexes: *2 { a: 1,2 }
  Weights: *2 { a: 1,1 }
  Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,-100,0,0,1 }
  TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,100,0,0,1 }
 }
 AnimationStack: 9, "AnimStack::Rig|Bend", "" { }
 AnimationLayer: 10, "AnimLayer::", "" { }
 AnimationCurveNode: 11, "AnimCurveNode::R", "" { }
 AnimationCurve: 12, "AnimCurve::", "" {
  KeyTime: *2 { a: 0,46186158000 }
  KeyValueFloat: *2 { a: 0,-90 }
  KeyAttrFlags: *1 { a: 4 }
  KeyAttrDataFloat: *4 { a: 0,0,0,0 }
  KeyAttrRefCount: *1 { a: 2 }
 }
 Deformer: 13, "Deformer::", "BlendShape" { }
 Deformer: 14, "SubDeformer::droop", "BlendShapeChannel" {
  DeformPercent: 0
  FullWeights: *1 { a: 100 }
 }
 Geometry: 15, "Geometry::droop", "Shape" {
  Indexes: *1 { a: 0 }
  Vertices: *3 { a: 0,0,-100 }
 }
 AnimationCurveNode: 16, "AnimCurveNode::DeformPercent", "" { }
 AnimationCurve: 17, "AnimCurve::", "" {
  KeyTime: *2 { a: 0,46186158000 }
  KeyValueFloat: *2 { a: 0,100 }
  KeyAttrFlags: *1 { a: 4 }
  KeyAttrDataFloat: *4 { a: 0,0,0,0 }
  KeyAttrRefCount: *1 { a: 2 }
 }
 Texture: 18, "Texture::skin", "" {
  RelativeFilename: "..\art\skin.png"
 }
}
Connections: {
 C: "OO",2,0
 C: "OO",3,0
 C: "OO",4,3
 C: "OO",1,2
 C: "OO",5,2
 C: "OO",6,1
 C: "OO",7,6
 C: "OO",8,6
 C: "OO",3,7
 C: "OO",4,8
 C: "OO",10,9
 C: "OO",11,10
 C: "OP",11,4, "Lcl Rotation"
 C: "OP",12,11, "d|Y"
 C: "OO",13,1
 C: "OO",14,13
 C: "OO",15,14
 C: "OO",16,10
 C: "OP",16,14, "DeformPercent"
 C: "OP",17,16, "d|DeformPercent"
 C: "OP",18,5, "DiffuseColor"
}
"#;
