// Skinning, snapping, texturing, light and fog. Each step follows `oracle.rs` and `lighting.rs` in `src/render/cpu`.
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
    up: vec3f,
    // Zero for a view with perspective.
    far: f32,
    affine: u32,
    // Texels of `matrices`.
    first_lamp: u32,
    first_shadow: u32,
    end_of_shadows: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// Three texels for each matrix, one for each row. A texture holds any number of bones on any adapter, where a
// uniform buffer holds a few hundred and OpenGL ES has no storage buffers in the vertex stage. After the
// matrices come the lamps, three texels each, then the shadows and the positions of morphed meshes, one each.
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
    @location(6) normal: vec3f,
}

struct Instance {
    @location(7) first_matrix: u32,
    @location(8) wrap: vec2u,
    // Zero if the mesh is not morphed.
    @location(9) first_position: u32,
    // The alpha to write, and the flags below.
    @location(10) look: u32,
}

const LIT = 256u;
const SMOOTH = 512u;
const SHADOWED = 1024u;
const FOGGED = 2048u;

const REPEAT = vec2u(1u);
const MIRROR = vec2u(2u);

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) camera: vec3f,
    // Times the third part.
    @location(1) uv: vec3f,
    @location(2) colour: vec3f,
    @location(3) @interpolate(flat, either) wrap: vec2u,
    @location(4) normal: vec3f,
    @location(5) @interpolate(flat, either) look: u32,
}

fn stored(index: u32) -> vec4f {
    let width = textureDimensions(matrices).x;
    return textureLoad(matrices, vec2u(index % width, index / width), 0);
}

fn unit(way: vec3f) -> vec3f {
    return select(vec3f(0.0), normalize(way), dot(way, way) > 0.0);
}

@vertex
fn skin(corner: Corner, instance: Instance) -> Fragment {
    var position = vec4f(corner.position, 1.0);
    if instance.first_position != 0u {
        position = stored(instance.first_position + corner.vertex);
    }
    var camera = vec3f(0.0);
    var normal = vec3f(0.0);
    for (var i = 0; i < 4; i++) {
        if corner.weights[i] > 0.0 {
            let first = 3u * (instance.first_matrix + corner.bones[i]);
            let x = stored(first);
            let y = stored(first + 1u);
            let z = stored(first + 2u);
            camera += vec3f(dot(x, position), dot(y, position), dot(z, position)) * corner.weights[i];
            if (instance.look & SMOOTH) != 0u {
                let cofactors = mat3x3f(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
                normal += unit(corner.normal * cofactors) * corner.weights[i];
            }
        }
    }

    let depth = -camera.z;
    let is_flat = frame.far > 0.0;
    let w = select(depth, 1.0, is_flat);
    var clip = camera.xy * frame.focal / frame.centre;
    if frame.vertex_snap != 0u && depth >= frame.near {
        let down = vec2f(1.0, -1.0);
        let pixel = camera.xy * (1.0 / w) * frame.focal * down + frame.centre;
        clip = (floor(pixel + 0.5) - frame.centre) / frame.centre * down * w;
    }
    // Depth is 1 at the near plane, which clips there, and 0 infinitely far away, or at the far plane.
    let z = select(frame.near, (frame.far - depth) / (frame.far - frame.near), is_flat);
    let uv = vec3f(corner.uv, 1.0) * select(1.0, max(depth, frame.near), frame.affine != 0u && !is_flat);
    return Fragment(vec4f(clip, z, w), camera, uv, corner.colour, instance.wrap, normal, instance.look);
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

fn light(position: vec3f, normal: vec3f) -> vec3f {
    let cosine = dot(normal, frame.sun);
    var sum = vec3f(frame.ambient + (1.0 - frame.ambient) * select(0.0, min(cosine, 1.0), cosine > 0.0));
    for (var at = frame.first_lamp; at < frame.first_shadow; at += 3u) {
        let place = stored(at);
        let aim = stored(at + 1u);
        let colour = stored(at + 2u);
        let ray = position - place.xyz;
        let nearness = saturate(1.0 - length(ray) * place.w);
        let cone = saturate((dot(unit(ray), aim.xyz) - aim.w) * colour.w);
        sum += colour.rgb * (saturate(-dot(normal, unit(ray))) * nearness * nearness * cone);
    }
    return sum;
}

fn shade(position: vec3f) -> f32 {
    var left = 1.0;
    for (var at = frame.first_shadow; at < frame.end_of_shadows; at++) {
        let shadow = stored(at);
        let offset = (position - shadow.xyz) * shadow.w;
        let height = dot(offset, frame.up);
        let inside = saturate(1.0 - dot(offset, offset) + height * height);
        let near = saturate(2.0 - 4.0 * height) * saturate(1.0 + 0.25 * height);
        left *= 1.0 - inside * inside * (3.0 - 2.0 * inside) * near * 0.65;
    }
    return left;
}

fn shaded(fragment: Fragment) -> vec4f {
    // Screen Y runs down, so this order gives the normal of the side that is seen. The steps are scaled first so
    // that a tiny model's do not vanish in the product.
    var normal = normalize(cross(normalize(dpdy(fragment.camera)), normalize(dpdx(fragment.camera))));
    if (fragment.look & SMOOTH) != 0u {
        normal = unit(fragment.normal) * select(1.0, -1.0, dot(fragment.normal, normal) < 0.0);
    }
    let base = sampled(select(fragment.uv.xy, fragment.uv.xy / fragment.uv.z, frame.affine != 0u), fragment.wrap);
    var colour = base.rgb * fragment.colour;
    if (fragment.look & LIT) != 0u {
        colour *= light(fragment.camera, normal);
    }
    if (fragment.look & SHADOWED) != 0u {
        colour *= shade(fragment.camera);
    }
    colour = saturate(colour);
    if frame.fog_density > 0.0 && (fragment.look & FOGGED) != 0u {
        colour = mix(frame.fog_colour, colour, saturate((frame.fog_end + fragment.camera.z) * frame.fog_density));
    }
    return vec4f(round(colour * 255.0) / 255.0, base.a);
}

@fragment
fn solid(fragment: Fragment) -> @location(0) vec4f {
    return vec4f(shaded(fragment).rgb, f32(fragment.look & 255u) / 255.0);
}

// Apart from `solid`, because a shader that can discard loses the early depth test.
@fragment
fn with_holes(fragment: Fragment) -> @location(0) vec4f {
    let colour = shaded(fragment);
    if colour.a < 0.5 {
        discard;
    }
    return vec4f(colour.rgb, f32(fragment.look & 255u) / 255.0);
}
