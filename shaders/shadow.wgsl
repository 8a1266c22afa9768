// Draws shadow maps, and tests points against them. It is compiled after `scene.wgsl`, and follows `shade/shadow.rs`.

// All of a frame's maps. Each texel is as the depth buffer has it.
@group(2) @binding(0) var shadow_atlas: texture_2d<f32>;

const TEXELS_PER_MAP = 6u;
const SUN = -1.0;
// `draw/shadow_map.rs` explains these.
const PIXEL_BIAS = 0.75;
const SMOOTH_BIAS = 2.5;
const LEAST_SHADOW_COSINE = 0.08;
const DEPTH_ROUNDING = 4e-6;

struct ShadowMap {
    // Its columns are the rows of the matrix from camera space to the light's.
    camera_to_light: mat3x4f,
    // In the atlas, in texels.
    corner: vec2f,
    size: vec2f,
    focal: f32,
    near: f32,
    // Zero for a map with perspective.
    far: f32,
}

// The texel at `at` has the map's lamp, or `SUN`, and the least and greatest depth that it serves.
fn load_shadow_map(at: u32) -> ShadowMap {
    let matrix = mat3x4f(load_frame_data(at + 1u), load_frame_data(at + 2u), load_frame_data(at + 3u));
    let place = load_frame_data(at + 4u);
    let lens = load_frame_data(at + 5u);
    return ShadowMap(matrix, place.xy, place.zw, lens.x, lens.y, lens.z);
}

struct CasterVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) wrap: vec2u,
}

@vertex
fn vertex_caster(vertex: Vertex, instance: Instance) -> CasterVaryings {
    let map = load_shadow_map(instance.shadow_map);
    let position = vec4f(skin(vertex, instance).position, 1.0) * map.camera_to_light;
    let depth = -position.z;
    let clip_z = select(map.near, (map.far - depth) / (map.far - map.near), map.far > 0.0);
    let clip_position = vec4f(position.xy * map.focal * 2.0 / map.size, clip_z, select(depth, 1.0, map.far > 0.0));
    return CasterVaryings(clip_position, vertex.uv + instance.uv_offset, instance.wrap);
}

@fragment
fn fragment_caster(fragment: CasterVaryings) {
    if sample_texture(fragment.uv, fragment.wrap).a < 0.5 {
        discard;
    }
}

// The texel at a place, which is in texels from the map's middle with Y up. It is 0 outside the map.
fn nearest_in_map(map: ShadowMap, from_middle: vec2f) -> f32 {
    let place = from_middle * vec2f(1.0, -1.0) + map.size / 2.0;
    if any(place < vec2f(0.0)) || any(place >= map.size) {
        return 0.0;
    }
    return textureLoad(shadow_atlas, vec2i(map.corner) + vec2i(place), 0).x;
}

fn pixel_bias(position: vec3f) -> f32 {
    return select(-position.z, 1.0, uniforms.far > 0.0) * PIXEL_BIAS / uniforms.focal.y;
}

// 1 where the sun reaches a point, and 0 where it does not.
fn sun_visibility(position: vec3f, cosine: f32, bias: f32) -> f32 {
    for (var at = uniforms.first_map; at < uniforms.end_of_maps; at += TEXELS_PER_MAP) {
        let serves = load_frame_data(at);
        if serves.x != SUN || -position.z < serves.y || -position.z > serves.z {
            continue;
        }
        let map = load_shadow_map(at);
        let point = vec4f(position, 1.0) * map.camera_to_light;
        let raised = point.z + (pixel_bias(position) + 1.0 / map.focal) * bias / max(cosine, LEAST_SHADOW_COSINE);
        let nearest = nearest_in_map(map, point.xy * map.focal) * (map.far - map.near);
        if nearest > max(raised + map.far * (1.0 + DEPTH_ROUNDING), 0.0) {
            return 0.0;
        }
    }
    return 1.0;
}

// The same for the lamp with this index. `normal` is a unit vector, and `distance` is from the lamp.
fn lamp_visibility(lamp: f32, position: vec3f, normal: vec3f, distance: f32, bias: f32) -> f32 {
    for (var at = uniforms.first_map; at < uniforms.end_of_maps; at += TEXELS_PER_MAP) {
        if load_frame_data(at).x != lamp {
            continue;
        }
        let map = load_shadow_map(at);
        let raised = position + normal * (pixel_bias(position) + distance / map.focal) * bias;
        let point = vec4f(raised, 1.0) * map.camera_to_light;
        if point.z < 0.0 && nearest_in_map(map, point.xy * map.focal / -point.z) * -point.z > map.near {
            return 0.0;
        }
    }
    return 1.0;
}

// Slides a point that snapping has moved far back along its surface, to the pixel's `centre`.
fn unsnapped(position: vec3f, normal: vec3f, centre: vec2f) -> vec3f {
    if uniforms.first_map == uniforms.end_of_maps || uniforms.vertex_snap == 0u || uniforms.far > 0.0 {
        return position;
    }
    let ray = vec3f((centre - uniforms.centre) / uniforms.focal * vec2f(1.0, -1.0), -1.0);
    let depth = -position.z;
    if length((position.xy - ray.xy * depth) * uniforms.focal) <= depth * PIXEL_BIAS {
        return position;
    }
    return ray * depth * clamp(dot(normal, position) / (dot(normal, ray) * depth), 0.0, 4.0);
}
