//! The colour of a pixel on the lit path: lamps, shadows, smooth normals, vertex colours, affine textures and opacity.
//!
//! It is written once, for one pixel or for a register of them, and `shaders/scene.wgsl` follows it. The reference runs
//! this same code, so it is the tests below that say whether it is right. Points and directions are in camera space.

use fearless_simd::prelude::*;
use glam::Vec3;

use super::blend::blend;
use super::fog::FogParams;
use super::shadow::{lamp_visibility, sun_visibility, unsnapped};
use crate::draw::{BlendMode, DrawList, Lamp, Material, ShadowMap};
use crate::render::cpu::depth_maps::DepthMaps;
use crate::render::cpu::geometry::{Batch, Plane, ShadingRecord, Varyings};
use crate::render::cpu::job::Job;
use crate::render::cpu::raster::PixelCentres;
use crate::render::cpu::simd::{Ints, Real, Wide, distinct_values, floats};

/// The share of the light that a shadow takes at its centre.
const SHADOW_STRENGTH: f32 = 0.65;
/// The square of a distance, in a lamp's ranges, at which it gives no light however that is rounded.
const OUT_OF_RANGE: f32 = 1.001;

/// Each of a triangle's planes at some pixels: U, V, and then those of its [`Varyings`], in order. All are still over
/// `w`.
#[derive(Clone, Copy)]
pub struct Fragment<R>(pub [R; 13]);

/// What only cast shadows and vertex lighting need, beside a fragment.
pub struct PixelInputs<'a, R> {
    /// From the picture's top left.
    pub centre: [R; 2],
    pub depth_maps: &'a DepthMaps,
    /// The light of the lamps that are worked out at the corners, over `w`.
    pub lamplight: Option<[R; 3]>,
}

impl<'a, S: Simd> PixelInputs<'a, Wide<S>> {
    /// `centres` are from the picture's top left. `lanes` has a bit for each of the `ids` that is on the lit path.
    #[inline(always)]
    pub fn new(job: &Job<'a>, batch: &Batch, centres: PixelCentres<S>, ids: Ints<S>, lanes: u64) -> Self {
        let mut lamplight = None;
        if job.assets.lights_vertices {
            lamplight = Some(Wide(centres.x).out_of_line(
                #[inline(always)]
                || {
                    let mut light = [Wide(floats(ids.simd, 0.0)); 3];
                    let mut next_id = distinct_values(ids, lanes);
                    while let Some((id, id_lanes)) = next_id() {
                        let record = &batch.records[id];
                        for (light, plane) in light.iter_mut().zip(&batch.lamplight[record.varyings as usize])
                        {
                            light.0 = id_lanes.select(centres.relative_to(record).evaluate(plane), light.0);
                        }
                    }
                    light
                },
            ));
        }
        Self { centre: [Wide(centres.x), Wide(centres.y)], depth_maps: job.depth_maps, lamplight }
    }
}

/// The light of the lamps that cast no shadows.
pub fn lamplight_at_corner(lamps: &[Lamp], position: Vec3, normal: Vec3) -> Vec3 {
    let light = |lamp: &Lamp| {
        let incidence = Incidence::of(lamp, position.into(), normal.into(), 1.0 / normal.length())?;
        Some(lamp.colour * incidence.strength)
    };
    lamps.iter().filter(|lamp| !lamp.casts_shadows).filter_map(light).sum()
}

/// A triangle's fragment at a register of pixels. `centres` are measured from the record's origin, and `varyings` are
/// the whole batch's.
#[inline(always)]
pub fn interpolate<S: Simd>(
    centres: PixelCentres<S>,
    record: &ShadingRecord,
    varyings: &[Varyings],
) -> Fragment<Wide<S>> {
    Fragment::new(record, &varyings[record.varyings as usize], Wide(centres.x), Wide(centres.y))
}

impl<R: Real> Fragment<R> {
    const INVERSE_W: usize = 2;
    const POSITION: usize = 4;
    const NORMAL: usize = 7;
    const COLOUR: usize = 10;

    /// `x` and `y` are in pixels from the record's origin.
    #[inline(always)]
    pub fn new(record: &ShadingRecord, varyings: &Varyings, x: R, y: R) -> Self {
        let mut values = [x; 13];
        let (uv, rest) = values.split_at_mut(2);
        for (values, planes) in [(uv, &record.uv[..]), (rest, bytemuck::cast_ref::<_, [Plane; 11]>(varyings))]
        {
            for (value, plane) in values.iter_mut().zip(planes) {
                *value = (y * plane.down + plane.value) + x * plane.across;
            }
        }
        Self(values)
    }

    /// The three values from index `first`, with the division by `w` undone.
    #[inline(always)]
    fn vector(&self, first: usize, w: R) -> [R; 3] {
        [self.0[first] * w, self.0[first + 1] * w, self.0[first + 2] * w]
    }

    /// In camera space. The normal need not be a unit vector.
    pub fn position_and_normal(&self) -> [[R; 3]; 2] {
        let w = self.0[Self::INVERSE_W].splat(1.0) / self.0[Self::INVERSE_W];
        [self.vector(Self::POSITION, w), self.vector(Self::NORMAL, w)]
    }

    #[inline(always)]
    pub fn uv(&self) -> (R, R) {
        let [u, v, _, uv_scale, ..] = self.0;
        let scale = u.splat(1.0) / uv_scale;
        (u * scale, v * scale)
    }

    /// The pixel's colour, from its texel and from the colour that is `under` it already. Channels are in 0..=255, and
    /// are not rounded. A draw that uses its texture's alpha also gives the code of its coverage.
    #[inline(always)]
    pub fn colour(
        &self,
        list: &DrawList,
        material: &Material,
        fog: &FogParams,
        inputs: &PixelInputs<R>,
        texel: [R; 4],
        under: [R; 3],
    ) -> ([R; 3], Option<R>) {
        let one = self.0[Self::INVERSE_W].splat(1.0);
        let w = one / self.0[Self::INVERSE_W];
        let position = self.vector(Self::POSITION, w);
        let base = self.vector(Self::COLOUR, w);
        let light = if material.lit { self.light(list, material, inputs, position, w) } else { [one; 3] };
        let unshadowed = if material.shadowed { unshadowed_share(list, position) } else { one };
        let mut colour = under;
        for channel in 0..3 {
            let mut value = (texel[channel] * base[channel] * light[channel] * unshadowed).clamp_to(255.0);
            if fog.is_on {
                let fog_value = fog.colour[channel];
                value =
                    (value + -fog_value) * ((position[2] + fog.end) * fog.density).clamp_to(1.0) + fog_value;
            }
            colour[channel] = value;
        }
        if material.blend.uses_texture_alpha() {
            let weight = texel[3] * (material.opacity / 255.0);
            let (colour, code) = blend(colour, weight, material.blend == BlendMode::Add, under);
            return (colour, Some(code));
        }
        if material.opacity < 1.0 {
            colour = blend(colour, one.splat(material.opacity), false, under).0;
        }
        (colour, None)
    }

    /// The ambient light, the sun and the lamps, in each channel. 1 leaves a colour as it is.
    #[inline(always)]
    fn light(
        &self,
        list: &DrawList,
        material: &Material,
        inputs: &PixelInputs<R>,
        position: [R; 3],
        w: R,
    ) -> [R; 3] {
        let normal = self.vector(Self::NORMAL, w);
        if list.shadow_maps.is_empty() && inputs.lamplight.is_none() {
            return light_at::<R, false>(list, material, inputs, position, normal, w);
        }
        w.out_of_line(
            #[inline(always)]
            || light_at::<R, true>(list, material, inputs, position, normal, w),
        )
    }
}

/// Without `USES_INPUTS`, it leaves out cast shadows and vertex lighting.
#[inline(always)]
fn light_at<R: Real, const USES_INPUTS: bool>(
    list: &DrawList,
    material: &Material,
    inputs: &PixelInputs<R>,
    position: [R; 3],
    normal: [R; 3],
    w: R,
) -> [R; 3] {
    let lighting = &list.lighting;
    let inverse_normal_length = w.splat(1.0) / dot(normal, normal).sqrt();
    let has_maps = USES_INPUTS && !list.shadow_maps.is_empty();
    let tested = if has_maps { unsnapped(list, position, normal, inputs.centre) } else { position };
    let bias = if material.smooth { ShadowMap::SMOOTH_BIAS } else { 1.0 };

    let mut sunlight = (dot_uniform(normal, lighting.sun) * inverse_normal_length).clamp_to(1.0);
    if has_maps && list.has_sun_shadows() && !(sunlight * -1.0 + f32::MIN_POSITIVE).is_positive() {
        let cosine = sunlight * (1.0 / lighting.sun.length());
        sunlight = sunlight * sun_visibility(list, inputs.depth_maps, tested, cosine, bias);
    }
    let mut light = [sunlight * (1.0 - lighting.ambient) + lighting.ambient; 3];
    let from_corners = if USES_INPUTS { inputs.lamplight } else { None };
    if let Some(lamplight) = from_corners {
        light = [light[0] + lamplight[0] * w, light[1] + lamplight[1] * w, light[2] + lamplight[2] * w];
    }
    for (index, lamp) in list.lamps.iter().enumerate() {
        if from_corners.is_some() && !lamp.casts_shadows {
            continue;
        }
        let Some(Incidence { mut strength, distance }) =
            Incidence::of(lamp, position, normal, inverse_normal_length)
        else {
            continue;
        };
        if has_maps && lamp.casts_shadows {
            let [x, y, z] = normal;
            let normal = [x * inverse_normal_length, y * inverse_normal_length, z * inverse_normal_length];
            strength =
                strength * lamp_visibility(list, inputs.depth_maps, index, [tested, normal], distance, bias);
        }
        light = [
            light[0] + strength * lamp.colour.x,
            light[1] + strength * lamp.colour.y,
            light[2] + strength * lamp.colour.z,
        ];
    }
    light
}

/// How a lamp's light falls on a point, if nothing is in its way.
struct Incidence<R> {
    /// The share of the lamp's colour that the point gets.
    strength: R,
    distance: R,
}

impl<R: Real> Incidence<R> {
    /// `None` only saves work: it means no light.
    #[inline(always)]
    fn of(lamp: &Lamp, position: [R; 3], normal: [R; 3], inverse_normal_length: R) -> Option<Self> {
        let one = inverse_normal_length.splat(1.0);
        let ray = offset_from(position, lamp.position);
        let squared_distance = dot(ray, ray);
        let beyond_range = squared_distance * (lamp.inverse_range * lamp.inverse_range) + -OUT_OF_RANGE;
        if beyond_range.is_positive() {
            return None;
        }
        // Positive where the surface faces away from the lamp.
        let away = dot(normal, ray);
        if away.is_either_positive(beyond_range) {
            return None;
        }
        let distance = squared_distance.sqrt();
        let nearness = (one - distance * lamp.inverse_range).clamp_to(1.0);
        let inverse_distance = one / distance;
        let cone = ((dot_uniform(ray, lamp.direction) * inverse_distance + -lamp.cone_cosine)
            * lamp.cone_sharpness)
            .clamp_to(1.0);
        let cosine = (away * inverse_normal_length * inverse_distance * -1.0).clamp_to(1.0);
        Some(Self { strength: cosine * nearness * nearness * cone, distance })
    }
}

/// The share of the light that the blob shadows leave. Each is an upright cylinder with a soft rim, which fades out half a
/// radius above its centre and four radii below.
#[inline(always)]
fn unshadowed_share<R: Real>(list: &DrawList, position: [R; 3]) -> R {
    let one = position[0].splat(1.0);
    let mut share = one;
    for shadow in &list.shadows {
        let offset = offset_from(position, shadow.centre);
        let scale = shadow.inverse_radius;
        // In radii.
        let height = dot_uniform(offset, list.lighting.up) * scale;
        // One less the square of the distance from the axis, in radii. A smoothstep of it gives the soft rim.
        let inside = one - dot(offset, offset) * (scale * scale) + height * height;
        if (inside * -1.0).is_positive() {
            continue;
        }
        let inside = inside.clamp_to(1.0);
        let height_fade = (height * -4.0 + 2.0).clamp_to(1.0) * (height * 0.25 + 1.0).clamp_to(1.0);
        share = share * (one - inside * inside * (inside * -2.0 + 3.0) * height_fade * SHADOW_STRENGTH);
    }
    share
}

#[inline(always)]
pub fn dot<R: Real>([a, b, c]: [R; 3], [x, y, z]: [R; 3]) -> R {
    a * x + b * y + c * z
}

/// The dot product with a vector that is the same in every lane.
#[inline(always)]
pub fn dot_uniform<R: Real>([x, y, z]: [R; 3], other: Vec3) -> R {
    x * other.x + y * other.y + z * other.z
}

#[inline(always)]
fn offset_from<R: Real>([x, y, z]: [R; 3], origin: Vec3) -> [R; 3] {
    [x + -origin.x, y + -origin.y, z + -origin.z]
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::base::picture::{Filter, Size};
    use crate::draw::{Fog, Lighting, Shadow, View};

    /// Ten units in front of the camera.
    const AHEAD: Vec3 = Vec3::new(0.0, 0.0, -10.0);

    /// A frame with this ambient light, and no sun.
    fn frame(ambient: f32) -> DrawList {
        let view = View {
            resolution: Size { width: 1, height: 1 },
            focal: Vec2::ONE,
            near: 0.1,
            vertex_snap: false,
            texture_filter: Filter::Nearest,
            affine: false,
            far: None,
        };
        DrawList::new(view, Lighting { background: [0; 3], ambient, sun: Vec3::ZERO, up: Vec3::Y, fog: None })
    }

    /// The colour of a surface that is a grey of 200 in full light: a texel of 250 times a colour of 0.8. What is under
    /// it is a red of 100, and the texel's alpha is 0.8.
    fn colour(list: &DrawList, material: Material, position: Vec3, normal: Vec3) -> Vec3 {
        let [x, y, z] = position.to_array();
        let values = [0.0, 0.0, 1.0, 1.0, x, y, z, normal.x, normal.y, normal.z, 0.8, 0.8, 0.8];
        let fragment = Fragment(values.map(|value| value / -z));
        let fog = FogParams::for_material(list, &material);
        let inputs = PixelInputs { centre: [0.5; 2], depth_maps: DepthMaps::NONE, lamplight: None };
        fragment
            .colour(list, &material, &fog, &inputs, [250.0, 250.0, 250.0, 204.0], [100.0, 0.0, 0.0])
            .0
            .into()
    }

    /// As `colour`, with the default material, facing the camera.
    fn wall(list: &DrawList, position: Vec3) -> Vec3 {
        colour(list, Material::default(), position, Vec3::Z)
    }

    fn point_lamp(position: Vec3, range: f32, colour: Vec3) -> Lamp {
        Lamp {
            position,
            inverse_range: 1.0 / range,
            direction: Vec3::Z,
            cone_cosine: -2.0,
            colour,
            cone_sharpness: 1.0,
            casts_shadows: false,
        }
    }

    #[track_caller]
    fn assert_colour(actual: Vec3, expected: [f32; 3]) {
        assert!(actual.abs_diff_eq(expected.into(), 1e-3), "{actual} is not {expected:?}");
    }

    #[test]
    fn a_face_that_is_turned_from_the_sun_has_the_ambient_light_unless_it_is_unlit() {
        let mut list = frame(0.25);
        list.lighting.sun = Vec3::NEG_Z;
        // 200 × 0.25.
        assert_colour(wall(&list, AHEAD), [50.0; 3]);
        assert_colour(
            colour(&list, Material { lit: false, ..Material::default() }, AHEAD, Vec3::Z),
            [200.0; 3],
        );
    }

    #[test]
    fn the_sun_adds_the_rest_of_the_light_by_its_cosine_and_its_strength() {
        let mut list = frame(0.25);
        list.lighting.sun = Vec3::Z;
        assert_colour(wall(&list, AHEAD), [200.0; 3]);
        // This normal is 5 long, so the cosine is 4/5: 200 × (0.25 + 0.75 × 0.8).
        let normal = Vec3::new(0.0, 3.0, 4.0);
        assert_colour(colour(&list, Material::default(), AHEAD, normal), [170.0; 3]);
        // At half strength: 200 × (0.25 + 0.75 × 0.4).
        list.lighting.sun = Vec3::Z / 2.0;
        assert_colour(colour(&list, Material::default(), AHEAD, normal), [110.0; 3]);
    }

    #[test]
    fn a_point_lamp_falls_off_as_the_square_of_the_range_that_is_left() {
        let lit_from = |offset: Vec3| {
            let mut list = frame(0.0);
            list.lamps.push(point_lamp(AHEAD + offset, 10.0, Vec3::new(1.0, 0.5, 0.0)));
            wall(&list, AHEAD)
        };
        // 2 away, head on: 200 × (1 - 2/10)² = 128.
        assert_colour(lit_from(Vec3::Z * 2.0), [128.0, 64.0, 0.0]);
        // 5 away, with a cosine of 4/5: 200 × (1 - 5/10)² × 0.8 = 40.
        assert_colour(lit_from(Vec3::new(3.0, 0.0, 4.0)), [40.0, 20.0, 0.0]);
        // Out of range, and behind the wall.
        assert_colour(lit_from(Vec3::Z * 12.0), [0.0; 3]);
        assert_colour(lit_from(Vec3::Z * -2.0), [0.0; 3]);
    }

    #[test]
    fn lamps_add_to_the_ambient_light_and_each_other_until_a_channel_is_full() {
        let mut list = frame(0.25);
        // Each gives (1 - 5/10)² = 1/4 of its colour.
        list.lamps = vec![point_lamp(AHEAD + Vec3::Z * 5.0, 10.0, Vec3::new(4.0, 1.0, 0.0)); 2];
        // 200 × (0.25 + 2) is over 255, and 200 × (0.25 + 0.5) = 150.
        assert_colour(wall(&list, AHEAD), [255.0, 150.0, 50.0]);
    }

    #[test]
    fn a_spot_lamp_fades_with_the_cosine_of_the_angle_to_its_axis() {
        let mut list = frame(0.0);
        // It is 12 from the wall, and has no falloff. It is dark at a cosine of 0.7, and full from 0.7 + 1/5 = 0.9.
        let lamp = point_lamp(AHEAD + Vec3::Z * 12.0, f32::INFINITY, Vec3::ONE);
        list.lamps.push(Lamp { direction: Vec3::NEG_Z, cone_cosine: 0.7, cone_sharpness: 5.0, ..lamp });
        let across = |x: f32| wall(&list, AHEAD + Vec3::X * x);
        assert_colour(across(0.0), [200.0; 3]);
        // The cosine, to the axis and to the wall's normal alike, is 12/13, which is in the full part of the cone.
        assert_colour(across(5.0), [200.0 * 12.0 / 13.0; 3]);
        // 12/15 = 0.8, where the cone gives (0.8 - 0.7) × 5 = 0.5: 200 × 0.5 × 0.8.
        assert_colour(across(9.0), [80.0; 3]);
        // 12/20 = 0.6, which is outside.
        assert_colour(across(16.0), [0.0; 3]);
    }

    #[test]
    fn a_shadow_is_a_soft_disc_that_fades_above_and_below_its_centre() {
        let mut list = frame(1.0);
        list.shadows.push(Shadow { centre: AHEAD, inverse_radius: 0.5 });
        let shadowed = Material { shadowed: true, ..Material::default() };
        let in_radii = |x: f32, y: f32| colour(&list, shadowed, AHEAD + Vec3::new(x, y, 0.0) * 2.0, Vec3::Y);
        // 200 × (1 - 0.65).
        assert_colour(in_radii(0.0, 0.0), [70.0; 3]);
        // 1 - 0.5² = 0.75, whose smoothstep is 0.75² × (3 - 1.5) = 0.84375: 200 × (1 - 0.84375 × 0.65).
        assert_colour(in_radii(0.5, 0.0), [90.3125; 3]);
        // Half strength, 200 × (1 - 0.325), where 2 - 4 × height or 1 + height / 4 is a half.
        assert_colour(in_radii(0.0, 0.375), [135.0; 3]);
        assert_colour(in_radii(0.0, -2.0), [135.0; 3]);
        // The rim, the top and the bottom.
        for (x, y) in [(1.0, 0.0), (0.0, 0.5), (0.0, -4.0)] {
            assert_colour(in_radii(x, y), [200.0; 3]);
        }
        // The default material takes no shadows.
        assert_colour(wall(&list, AHEAD), [200.0; 3]);
    }

    #[test]
    fn fog_thickens_linearly_with_depth_and_not_with_distance() {
        let mut list = frame(1.0);
        // It starts at a depth of 20 - 1 / 0.1 = 10.
        list.lighting.fog = Some(Fog { colour: [100, 0, 240], end: 20.0, density: 0.1 });
        assert_colour(wall(&list, Vec3::Z * -5.0), [200.0; 3]);
        // (20 - 12.5) × 0.1 = 0.75 of the surface shows: 150, and a quarter of the fog's colour.
        assert_colour(wall(&list, Vec3::new(30.0, 0.0, -12.5)), [175.0, 150.0, 210.0]);
        assert_colour(wall(&list, Vec3::Z * -25.0), [100.0, 0.0, 240.0]);
        let unfogged = Material { fogged: false, ..Material::default() };
        assert_colour(colour(&list, unfogged, Vec3::Z * -25.0, Vec3::Z), [200.0; 3]);
    }

    #[test]
    fn alpha_and_add_use_the_texels_alpha_and_fog_only_dims_what_is_added() {
        let mut list = frame(1.0);
        let with = |list: &DrawList, blend| {
            colour(list, Material { blend, opacity: 0.5, ..Material::default() }, AHEAD, Vec3::Z)
        };
        // The weight is 0.5 × 0.8, which gives 80 of the 200.
        assert_colour(with(&list, BlendMode::Alpha), [140.0, 80.0, 80.0]);
        assert_colour(with(&list, BlendMode::Add), [180.0, 80.0, 80.0]);
        list.lighting.fog = Some(Fog { colour: [0, 0, 255], end: 15.0, density: 0.1 });
        assert_colour(with(&list, BlendMode::Add), [140.0, 40.0, 40.0]);
    }

    #[test]
    fn a_translucent_surface_is_blended_with_what_is_under_it() {
        let translucent = Material { opacity: 0.25, ..Material::default() };
        // A quarter of 200, and three quarters of a red of 100.
        assert_colour(colour(&frame(1.0), translucent, AHEAD, Vec3::Z), [125.0, 50.0, 50.0]);
    }
}
