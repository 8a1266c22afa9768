// Skinning, snapping, texturing, light and fog. Each step follows `reference.rs` and `shade/lit.rs` in
// `src/render/cpu`.
//
// Unless a comment says otherwise, points and directions are in camera space: X right, Y up, looking along -Z.

// A frame's view and lighting. Colours are in 0..1, and a flag is 0 or 1.
struct Uniforms {
    // Half the resolution, in pixels.
    centre: vec2f,
    // The pixels that one unit takes at a depth of one.
    focal: vec2f,
    // Points toward the sun. Its length is the sun's strength.
    sun: vec3f,
    ambient: f32,
    fog_colour: vec3f,
    // Zero for no fog.
    fog_density: f32,
    fog_end: f32,
    near: f32,
    vertex_snap: u32,
    bilinear: u32,
    // The world's Y axis.
    up: vec3f,
    // The depth of the far plane in an orthographic view. Zero for a view with perspective.
    far: f32,
    affine: u32,
    lights_vertices: u32,
    // These four are indices of texels in `frame_data`.
    first_lamp: u32,
    first_shadow: u32,
    first_map: u32,
    end_of_maps: u32,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
// Three texels for each matrix, one for each row. After the matrices come the lamps, the blob shadows, the shadow maps
// and the positions of morphed meshes. A texture holds any number of bones on any adapter, where a
// uniform buffer holds a few hundred and OpenGL ES has no storage buffers in the vertex stage.
@group(0) @binding(1) var frame_data: texture_2d<f32>;
// The draw's texture. The bottom row comes first.
@group(1) @binding(0) var base_texture: texture_2d<f32>;

struct Vertex {
    // In model space at rest, as `normal` is.
    @location(0) position: vec3f,
    // Counted from the instance's first matrix.
    @location(1) bones: vec4u,
    @location(2) weights: vec4f,
    @location(3) uv: vec2f,
    @location(4) colour: vec3f,
    // The vertex's index before the mesh was split at its seams, by which its morphed position is found.
    @location(5) mesh_vertex: u32,
    @location(6) normal: vec3f,
    // Only for vertex lighting.
    @location(7) face_normal: vec3f,
}

// One draw.
struct Instance {
    // Counted in matrices from the start of `frame_data`.
    @location(8) first_matrix: u32,
    // The texel of `frame_data` at which the morphed positions start. Zero if the mesh is not morphed.
    @location(9) first_position: u32,
    // The alpha to write, in the low byte, and the flags below.
    @location(10) material: u32,
    // For a caster, the texel at which its map starts.
    @location(11) shadow_map: u32,
    // For U and for V: 0 to clamp, or one of the constants below.
    @location(12) wrap: vec2u,
    @location(13) uv_offset: vec2f,
    // Then the opacity.
    @location(14) tint: vec4f,
}

const LIT = 256u;
const SMOOTH = 512u;
const SHADOWED = 1024u;
const FOGGED = 2048u;
const ADDITIVE = 4096u;

const TEXELS_PER_LAMP = 4u;

const REPEAT = vec2u(1u);
const MIRROR = vec2u(2u);

// The share of the light that a blob shadow takes at its centre.
const SHADOW_STRENGTH = 0.65;

struct Varyings {
    // A fading object is drawn twice, and must have the same depths each time.
    @builtin(position) @invariant clip_position: vec4f,
    @location(0) position: vec3f,
    // U and V, each times the third component. That is the depth if textures are affine, which cancels the perspective.
    @location(1) uv: vec3f,
    // Then the opacity.
    @location(2) colour: vec4f,
    @location(3) @interpolate(flat, either) wrap: vec2u,
    @location(4) normal: vec3f,
    @location(5) @interpolate(flat, either) material: u32,
    // That of the lamps that are worked out at the corners.
    @location(6) lamplight: vec3f,
}

struct Skinned {
    position: vec3f,
    // The face's, unless the material is smooth.
    normal: vec3f,
    face_normal: vec3f,
}

fn load_frame_data(index: u32) -> vec4f {
    let width = textureDimensions(frame_data).x;
    return textureLoad(frame_data, vec2u(index % width, index / width), 0);
}

fn normalize_or_zero(direction: vec3f) -> vec3f {
    return select(vec3f(0.0), normalize(direction), dot(direction, direction) > 0.0);
}

fn skin(vertex: Vertex, instance: Instance) -> Skinned {
    let is_smooth = (instance.material & SMOOTH) != 0u;
    let model_normal = select(vertex.face_normal, vertex.normal, is_smooth);
    var model_position = vec4f(vertex.position, 1.0);
    if instance.first_position != 0u {
        model_position = load_frame_data(instance.first_position + vertex.mesh_vertex);
    }
    var position = vec3f(0.0);
    var normal = vec3f(0.0);
    var face_normal = vec3f(0.0);
    for (var i = 0; i < 4; i++) {
        if vertex.weights[i] > 0.0 {
            let first_row = 3u * (instance.first_matrix + vertex.bones[i]);
            let x = load_frame_data(first_row);
            let y = load_frame_data(first_row + 1u);
            let z = load_frame_data(first_row + 2u);
            let moved = vec3f(dot(x, model_position), dot(y, model_position), dot(z, model_position));
            position += moved * vertex.weights[i];
            if is_smooth || uniforms.lights_vertices != 0u {
                let cofactors = mat3x3f(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
                normal += normalize_or_zero(model_normal * cofactors) * vertex.weights[i];
                face_normal += vertex.face_normal * cofactors * vertex.weights[i];
            }
        }
    }
    return Skinned(position, normal, face_normal);
}

@vertex
fn vertex_main(vertex: Vertex, instance: Instance) -> Varyings {
    let skinned = skin(vertex, instance);
    let position = skinned.position;
    let depth = -position.z;
    let is_orthographic = uniforms.far > 0.0;
    let w = select(depth, 1.0, is_orthographic);
    var clip_xy = position.xy * uniforms.focal / uniforms.centre;
    if uniforms.vertex_snap != 0u && depth >= uniforms.near {
        let flip_y = vec2f(1.0, -1.0);
        let pixel = position.xy * (1.0 / w) * uniforms.focal * flip_y + uniforms.centre;
        clip_xy = (floor(pixel + 0.5) - uniforms.centre) / uniforms.centre * flip_y * w;
    }
    // The depth buffer has 1 at the near plane, which clips there, and 0 infinitely far away, or at the far plane.
    let clip_z = select(uniforms.near, (uniforms.far - depth) / (uniforms.far - uniforms.near), is_orthographic);
    let uv_scale = select(1.0, max(depth, uniforms.near), uniforms.affine != 0u && !is_orthographic);
    let uv = vec3f(vertex.uv + instance.uv_offset, 1.0) * uv_scale;
    let colour = vec4f(vertex.colour, 1.0) * instance.tint;
    var lamplight = vec3f(0.0);
    if uniforms.lights_vertices != 0u {
        lamplight = lamplight_at_corner(skinned);
    }
    return Varyings(vec4f(clip_xy, clip_z, w), position, uv, colour, instance.wrap, skinned.normal, instance.material, lamplight);
}

// `at` may be one texel outside the texture.
fn texel(at: vec2i, repeats: vec2<bool>) -> vec4f {
    let size = vec2i(textureDimensions(base_texture));
    return textureLoad(base_texture, select(clamp(at, vec2i(0), size - 1), (at + size) % size, repeats), 0);
}

// Done by hand because samplers round their weights, each adapter in its own way.
fn sample_texture(uv: vec2f, wrap: vec2u) -> vec4f {
    let repeats = wrap == REPEAT;
    let mirrored = select(uv, abs(uv - floor(uv * 0.5 + 0.5) * 2.0), wrap == MIRROR);
    let size = vec2f(textureDimensions(base_texture));
    let at = clamp(select(mirrored, fract(uv), repeats) * size, vec2f(0.0), size);
    if uniforms.bilinear == 0u {
        return texel(vec2i(at), vec2(false));
    }
    let upper_right = vec2i(at + 0.5);
    let share = fract(at + 0.5);
    let below = mix(texel(upper_right - vec2i(1, 1), repeats), texel(upper_right - vec2i(0, 1), repeats), share.x);
    let above = mix(texel(upper_right - vec2i(1, 0), repeats), texel(upper_right, repeats), share.x);
    return mix(below, above, share.y);
}

// The light that the lamp at this texel gives a point, and then its distance. `normal` is a unit vector.
fn lamp_light(at: u32, position: vec3f, normal: vec3f) -> vec4f {
    // The fourth components are one over the range, the cosine at the cone's edge, and the cone's sharpness.
    let lamp_position = load_frame_data(at);
    let lamp_axis = load_frame_data(at + 1u);
    let lamp_colour = load_frame_data(at + 2u);
    let ray = position - lamp_position.xyz;
    let nearness = saturate(1.0 - length(ray) * lamp_position.w);
    let cone = saturate((dot(normalize_or_zero(ray), lamp_axis.xyz) - lamp_axis.w) * lamp_colour.w);
    let cosine = saturate(-dot(normal, normalize_or_zero(ray)));
    return vec4f(lamp_colour.rgb * (cosine * nearness * nearness * cone), length(ray));
}

fn casts_shadows(lamp_at: u32) -> bool {
    return load_frame_data(lamp_at + 3u).x > 0.0;
}

// The light of the lamps that cast no shadows, on the side that is seen.
fn lamplight_at_corner(corner: Skinned) -> vec3f {
    let view = select(corner.position, vec3f(0.0, 0.0, -1.0), uniforms.far > 0.0);
    let normal = normalize_or_zero(corner.normal) * select(1.0, -1.0, dot(corner.face_normal, view) > 0.0);
    var sum = vec3f(0.0);
    for (var at = uniforms.first_lamp; at < uniforms.first_shadow; at += TEXELS_PER_LAMP) {
        if !casts_shadows(at) {
            sum += lamp_light(at, corner.position, normal).rgb;
        }
    }
    return sum;
}

// The ambient light, the sun and the lamps. `normal` is a unit vector.
fn light(fragment: Varyings, normal: vec3f) -> vec3f {
    let tested = unsnapped(fragment.position, normal, fragment.clip_position.xy);
    let bias = select(1.0, SMOOTH_BIAS, (fragment.material & SMOOTH) != 0u);
    let cosine = dot(normal, uniforms.sun);
    var sunlight = 0.0;
    if cosine > 0.0 {
        sunlight = min(cosine, 1.0) * sun_visibility(tested, cosine / length(uniforms.sun), bias);
    }
    var sum = vec3f(uniforms.ambient + (1.0 - uniforms.ambient) * sunlight) + fragment.lamplight;
    for (var at = uniforms.first_lamp; at < uniforms.first_shadow; at += TEXELS_PER_LAMP) {
        if casts_shadows(at) {
            let own = lamp_light(at, fragment.position, normal);
            sum += own.rgb * lamp_visibility(f32((at - uniforms.first_lamp) / TEXELS_PER_LAMP), tested, normal, own.w, bias);
        } else if uniforms.lights_vertices == 0u {
            sum += lamp_light(at, fragment.position, normal).rgb;
        }
    }
    return sum;
}

// The share of the light that the blob shadows leave.
fn unshadowed_share(position: vec3f) -> f32 {
    var share = 1.0;
    for (var at = uniforms.first_shadow; at < uniforms.first_map; at++) {
        // Its centre, and one over its radius.
        let shadow = load_frame_data(at);
        let offset = (position - shadow.xyz) * shadow.w;
        let height = dot(offset, uniforms.up);
        let inside = saturate(1.0 - dot(offset, offset) + height * height);
        let height_fade = saturate(2.0 - 4.0 * height) * saturate(1.0 + 0.25 * height);
        share *= 1.0 - inside * inside * (3.0 - 2.0 * inside) * height_fade * SHADOW_STRENGTH;
    }
    return share;
}

// The pixel's colour, and its texel's alpha.
fn shade(fragment: Varyings) -> vec4f {
    // Screen Y runs down, so this order gives the normal of the side that is seen. The steps are scaled first so
    // that a tiny model's do not vanish in the product.
    var normal = normalize(cross(normalize(dpdy(fragment.position)), normalize(dpdx(fragment.position))));
    if (fragment.material & SMOOTH) != 0u {
        normal = normalize_or_zero(fragment.normal) * select(1.0, -1.0, dot(fragment.normal, normal) < 0.0);
    }
    let uv = select(fragment.uv.xy, fragment.uv.xy / fragment.uv.z, uniforms.affine != 0u);
    let base = sample_texture(uv, fragment.wrap);
    var colour = base.rgb * fragment.colour.rgb;
    if (fragment.material & LIT) != 0u {
        colour *= light(fragment, normal);
    }
    if (fragment.material & SHADOWED) != 0u {
        colour *= unshadowed_share(fragment.position);
    }
    colour = saturate(colour);
    if uniforms.fog_density > 0.0 && (fragment.material & FOGGED) != 0u {
        let clarity = saturate((uniforms.fog_end + fragment.position.z) * uniforms.fog_density);
        colour = mix(select(uniforms.fog_colour, vec3f(0.0), (fragment.material & ADDITIVE) != 0u), colour, clarity);
    }
    return vec4f(round(colour * 255.0) / 255.0, base.a);
}

@fragment
fn fragment_opaque(fragment: Varyings) -> @location(0) vec4f {
    return vec4f(shade(fragment).rgb, f32(fragment.material & 255u) / 255.0);
}

// The colour times its weight, and the share of what is behind that it takes away.
fn premultiplied(colour: vec3f, weight: f32, is_additive: bool) -> vec4f {
    return vec4f(colour * weight, select(weight, 0.0, is_additive));
}

// The alpha that stands for how much a premultiplied colour covers.
fn coverage_code(colour: vec4f) -> vec4f {
    return vec4f(min(max(max(colour.r, colour.g), max(colour.b, colour.a)) / 2.0, 127.0 / 255.0));
}

fn weighted(fragment: Varyings) -> vec4f {
    let colour = shade(fragment);
    return premultiplied(colour.rgb, colour.a * fragment.colour.a, (fragment.material & ADDITIVE) != 0u);
}

@fragment
fn fragment_weighted(fragment: Varyings) -> @location(0) vec4f {
    return weighted(fragment);
}

@fragment
fn fragment_coverage(fragment: Varyings) -> @location(0) vec4f {
    return coverage_code(weighted(fragment));
}

// Apart from `fragment_opaque`, because a shader that can discard loses the early depth test.
@fragment
fn fragment_with_holes(fragment: Varyings) -> @location(0) vec4f {
    let colour = shade(fragment);
    if colour.a < 0.5 {
        discard;
    }
    return vec4f(colour.rgb, f32(fragment.material & 255u) / 255.0);
}
