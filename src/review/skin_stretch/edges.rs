//! Measures a body's edges in a pose, and says which have grown too much.

use glam::{DAffine3, DVec3};

use crate::base::ids::{BoneId, ObjectId};
use crate::draw::Mesh;
use crate::eval::Frame;
use crate::scene::{Body, ModelPose, Object, Scene, Submesh};

/// An edge is stretched if it grows to `ratio` times its length, and by `growth` of the model's size. The small edges in
/// an armpit pass the first test alone.
#[derive(Clone, Copy)]
struct Limit {
    ratio: f64,
    growth: f64,
}

const ANY_EDGE: Limit = Limit { ratio: 3.0, growth: 0.12 };
/// Skin has less cause to stretch between bones that share no joint, though a skirt does.
const BETWEEN_LIMBS: Limit = Limit { ratio: 2.0, growth: 0.24 };
/// Nobody chose the weights that binding to the nearest bones gives, and they leak from a limb into what is beside it.
const LEAKED: Limit = Limit { ratio: 1.5, growth: 0.12 };

pub struct StretchedEdge {
    pub t: f64,
    pub submesh: usize,
    /// Its vertices, in the mesh's order.
    pub ends: [usize; 2],
    /// The bone that moves each end most.
    pub bones: [BoneId; 2],
    /// Both lengths are in model space.
    pub rest_length: f64,
    pub posed_length: f64,
    /// The rest length, as the bones' scales change it.
    meant_length: f64,
}

impl StretchedEdge {
    pub fn growth(&self) -> f64 {
        self.posed_length - self.meant_length
    }
}

/// The body that the actors of a crowd share.
pub struct Skin<'a> {
    scene: &'a Scene,
    /// One of the actors.
    object: &'a Object,
    /// The diagonal of the body's box, in model space.
    size: f64,
    /// For each vertex of each submesh, the bone that moves it most.
    main_bones: Vec<Vec<BoneId>>,
}

impl<'a> Skin<'a> {
    pub fn new(scene: &'a Scene, object: &'a Object) -> Self {
        let body = &object.body;
        let main_bones = |submesh: &Submesh| -> Vec<BoneId> {
            let mesh = &scene.assets.meshes[submesh.mesh];
            let main_joints = mesh.skinned_vertices(mesh.rest_positions()).map(|(_, influences)| {
                influences.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(joint, _)| joint)
            });
            main_joints.map(|joint| body.joints[submesh.joints.start + joint].bone).collect()
        };
        let size = body.rest_bounds.map_or(0.0, |bounds| 2.0 * bounds.radius());
        Self { scene, object, size, main_bones: body.submeshes.iter().map(main_bones).collect() }
    }

    /// The edge that has grown most, of those that have grown enough. What a morph or a bone's scale does is meant.
    pub fn worst_edge(&self, actor: ObjectId, frame: &Frame) -> Option<StretchedEdge> {
        let body = &self.object.body;
        let assets = &self.scene.assets;
        let pose = frame.pose(actor);
        let mut rest = ModelPose::default();
        self.object.pose_from_rest(&mut rest, |local| local.morphs.clone_from(&pose.local.morphs));
        let joint_scales = joint_scales(body, &rest, &pose);
        let posed_vertices = body.skinned_vertices(assets, &pose);
        let rest_vertices = body.skinned_vertices(assets, &rest);

        let mut growth_to_beat = ANY_EDGE.growth.min(LEAKED.growth) * self.size;
        let mut worst = None;
        for (index, submesh) in body.submeshes.iter().enumerate() {
            let mesh = &assets.meshes[submesh.mesh];
            let posed = &posed_vertices[index];
            let scale_at = |vertex| vertex_scale(mesh, &joint_scales[submesh.joints.clone()], vertex);
            for ends in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
                let ends @ [a, b] = ends.map(|end| end as usize);
                // An edge cannot have grown by more than its whole length, and this rules out nearly all.
                if posed[a].distance_squared(posed[b]) <= growth_to_beat * growth_to_beat {
                    continue;
                }
                let rest_length = rest_vertices[index][a].distance(rest_vertices[index][b]);
                let edge = StretchedEdge {
                    t: frame.time(),
                    submesh: index,
                    ends,
                    bones: ends.map(|end| self.main_bones[index][end]),
                    rest_length,
                    posed_length: posed[a].distance(posed[b]),
                    meant_length: rest_length * scale_at(a).max(scale_at(b)),
                };
                if rest_length > 0.0
                    && edge.growth() > growth_to_beat
                    && edge.posed_length > self.max_length(&edge)
                {
                    growth_to_beat = edge.growth();
                    worst = Some(edge);
                }
            }
        }
        worst
    }

    /// A test of whether a pose stretches this one edge.
    pub fn follow(&self, edge: &StretchedEdge) -> impl Fn(&ModelPose) -> bool {
        let submesh = &self.object.body.submeshes[edge.submesh];
        let mesh = &self.scene.assets.meshes[submesh.mesh];
        let joints = &self.object.body.joints[submesh.joints.clone()];
        // Each end in the space of each of its bones, with that bone's weight.
        let ends = edge.ends.map(|end| {
            let mut points = Vec::new();
            if let Some((position, influences)) = mesh.skinned_vertices(mesh.rest_positions()).nth(end) {
                for (joint, weight) in influences {
                    let point = joints[joint].inverse_bind.transform_point3(position.as_dvec3());
                    points.push((joints[joint].bone, point, f64::from(weight)));
                }
            }
            points
        });
        let max_length = self.max_length(edge);
        move |pose: &ModelPose| {
            let [a, b] = ends.each_ref().map(|points| {
                let posed = points
                    .iter()
                    .map(|&(bone, point, weight)| pose.bones[bone].transform_point3(point) * weight);
                posed.sum::<DVec3>()
            });
            a.distance(b) > max_length
        }
    }

    /// The length past which the edge is stretched.
    fn max_length(&self, edge: &StretchedEdge) -> f64 {
        let under = |Limit { ratio, growth }: Limit| {
            (ratio * edge.meant_length).max(edge.meant_length + growth * self.size)
        };
        let [a, b] = edge.bones;
        let skeleton = &self.object.skeleton;
        let body = &self.object.body;
        if a == b || skeleton.parent(a) == Some(b) || skeleton.parent(b) == Some(a) {
            under(ANY_EDGE)
        } else if body.weights_place.is_none() && !body.is_bound_by_heat {
            under(LEAKED)
        } else {
            under(ANY_EDGE).min(under(BETWEEN_LIMBS))
        }
    }
}

/// How far a pose moves a bone from its place on its parent, in model space at rest.
pub fn slide(object: &Object, pose: &ModelPose, bone: BoneId) -> DVec3 {
    let moved = pose.local.bones[bone].translation - object.bones()[bone].rest.translation;
    object
        .skeleton
        .parent(bone)
        .map_or(moved, |parent| object.skeleton.rest_matrix(parent).transform_vector3(moved))
}

/// How many times its size at rest each joint is, along its longest axis.
fn joint_scales(body: &Body, rest: &ModelPose, pose: &ModelPose) -> Vec<f64> {
    let longest_axis = |DAffine3 { matrix3, .. }: DAffine3| {
        matrix3.x_axis.length().max(matrix3.y_axis.length()).max(matrix3.z_axis.length())
    };
    let matrices = body.skin_matrices(pose).zip(body.skin_matrices(rest));
    matrices.map(|(posed, at_rest)| longest_axis(posed) / longest_axis(at_rest)).collect()
}

/// The largest scale of the joints that move a vertex, and at least 1.
fn vertex_scale(mesh: &Mesh, joint_scales: &[f64], vertex: usize) -> f64 {
    let group = &mesh.groups[mesh.groups.partition_point(|group| group.vertices.end <= vertex)];
    group.bones.iter().map(|&joint| joint_scales[usize::from(joint)]).fold(1.0, f64::max)
}
