// Skinning, snapping, texturing, light and fog. Each step follows `src/render/cpu/oracle.rs`.
// Everything is in camera space: X right, Y up, looking along -Z.

struct Frame {
    // Half the resolution, in pixels.
    centre: vec2f,
    // Pixels for one unit at a depth of one.
    focal: vec2f,
    sun: vec3f,
    ambient: f32,
    fog_colour: vec3f,
    // Zero for no fog.
    fog_density: f32,
    fog_end: f32,
    near: f32,
    vertex_snap: u32,
    bilinear: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// Three texels for each matrix, one for each row. A texture holds any number of bones on any adapter, where a
// uniform buffer holds a few hundred and OpenGL ES has no storage buffers in the vertex stage. After the
// matrices come the positions of morphed meshes, one texel each.
@group(0) @binding(1) var matrices: texture_2d<f32>;
// The bottom row comes first.
@group(1) @binding(0) var image: texture_2d<f32>;

struct Corner {
    @location(0) position: vec3f,
    @location(1) bones: vec4u,
    @location(2) weights: vec4f,
    @location(3) uv: vec2f,
    @location(4) colour: vec3f,
    @location(5) vertex: u32,
}

struct Instance {
    @location(6) first_matrix: u32,
    @location(7) wrap: vec2u,
    // Zero if the mesh is not morphed.
    @location(8) first_position: u32,
}

const REPEAT = vec2u(1u);
const MIRROR = vec2u(2u);

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) camera: vec3f,
    @location(1) uv: vec2f,
    @location(2) colour: vec3f,
    @location(3) @interpolate(flat, either) wrap: vec2u,
}

fn moved(index: u32, point: vec4f) -> vec3f {
    let in_a_row = textureDimensions(matrices).x / 3u;
    let first = vec2u(index % in_a_row * 3u, index / in_a_row);
    return vec3f(
        dot(textureLoad(matrices, first, 0), point),
        dot(textureLoad(matrices, first + vec2u(1u, 0u), 0), point),
        dot(textureLoad(matrices, first + vec2u(2u, 0u), 0), point),
    );
}

@vertex
fn skin(corner: Corner, instance: Instance) -> Fragment {
    var position = vec4f(corner.position, 1.0);
    if instance.first_position != 0u {
        let index = instance.first_position + corner.vertex;
        let width = textureDimensions(matrices).x;
        position = textureLoad(matrices, vec2u(index % width, index / width), 0);
    }
    var camera = vec3f(0.0);
    for (var i = 0; i < 4; i++) {
        if corner.weights[i] > 0.0 {
            camera += moved(instance.first_matrix + corner.bones[i], position) * corner.weights[i];
        }
    }

    let depth = -camera.z;
    var clip = camera.xy * frame.focal / frame.centre;
    if frame.vertex_snap != 0u && depth >= frame.near {
        let down = vec2f(1.0, -1.0);
        let pixel = camera.xy * (1.0 / depth) * frame.focal * down + frame.centre;
        clip = (floor(pixel + 0.5) - frame.centre) / frame.centre * down * depth;
    }
    // Depth is near / w: 1 at the near plane, which clips there, and 0 infinitely far away.
    return Fragment(vec4f(clip, frame.near, depth), camera, corner.uv, corner.colour, instance.wrap);
}

fn texel(at: vec2i, repeats: vec2<bool>) -> vec4f {
    let sides = vec2i(textureDimensions(image));
    return textureLoad(image, select(clamp(at, vec2i(0), sides - 1), (at + sides) % sides, repeats), 0);
}

// Done by hand because samplers round their weights, each adapter in its own way.
fn sampled(uv: vec2f, wrap: vec2u) -> vec4f {
    let repeats = wrap == REPEAT;
    let mirrored = select(uv, abs(uv - floor(uv * 0.5 + 0.5) * 2.0), wrap == MIRROR);
    let sides = vec2f(textureDimensions(image));
    let at = clamp(select(mirrored, fract(uv), repeats) * sides, vec2f(0.0), sides);
    if frame.bilinear == 0u {
        return texel(vec2i(at), vec2(false));
    }
    let upper_right = vec2i(at + 0.5);
    let share = fract(at + 0.5);
    let below = mix(texel(upper_right - vec2i(1, 1), repeats), texel(upper_right - vec2i(0, 1), repeats), share.x);
    let above = mix(texel(upper_right - vec2i(1, 0), repeats), texel(upper_right, repeats), share.x);
    return mix(below, above, share.y);
}

fn shaded(fragment: Fragment) -> vec4f {
    // Screen Y runs down, so this order gives the normal of the side that is seen. The steps are scaled first so
    // that a tiny model's do not vanish in the product.
    let normal = normalize(cross(normalize(dpdy(fragment.camera)), normalize(dpdx(fragment.camera))));
    let cosine = dot(normal, frame.sun);
    let light = frame.ambient + (1.0 - frame.ambient) * select(0.0, min(cosine, 1.0), cosine > 0.0);

    let base = sampled(fragment.uv, fragment.wrap);
    var colour = base.rgb * fragment.colour * light;
    if frame.fog_density > 0.0 {
        colour = mix(frame.fog_colour, colour, saturate((frame.fog_end + fragment.camera.z) * frame.fog_density));
    }
    return vec4f(round(colour * 255.0) / 255.0, base.a);
}

@fragment
fn solid(fragment: Fragment) -> @location(0) vec4f {
    return vec4f(shaded(fragment).rgb, 1.0);
}

// Apart from `solid`, because a shader that can discard loses the early depth test.
@fragment
fn with_holes(fragment: Fragment) -> @location(0) vec4f {
    let colour = shaded(fragment);
    if colour.a < 0.5 {
        discard;
    }
    return vec4f(colour.rgb, 1.0);
}
