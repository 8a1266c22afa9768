// Blends particles. It is compiled after `scene.wgsl`, and follows `raster/particles.rs`.

// `ScreenParticle`, in `draw/particle.rs`, says what these mean.
struct Particle {
    // The first pixel, and one past the last.
    @location(0) bounds: vec4f,
    // Then its depth, and 1 if it is additive.
    @location(1) centre: vec4f,
    @location(2) axes: vec4f,
    // Then its opacity.
    @location(3) colour: vec4f,
    @location(4) uv_scale: vec2f,
}

struct ParticleVaryings {
    @builtin(position) clip_position: vec4f,
    @location(0) @interpolate(flat, either) centre: vec4f,
    @location(1) @interpolate(flat, either) axes: vec4f,
    @location(2) @interpolate(flat, either) colour: vec4f,
    @location(3) @interpolate(flat, either) uv_scale: vec2f,
}

@vertex
fn vertex_particle(@builtin(vertex_index) corner: u32, particle: Particle) -> ParticleVaryings {
    let pixel = select(particle.bounds.xy, particle.bounds.zw, vec2((corner & 1u) != 0u, corner > 1u));
    let depth = max(particle.centre.z, uniforms.near);
    let without_perspective = max(uniforms.far - depth, 0.0) / (uniforms.far - uniforms.near);
    let clip_z = select(uniforms.near / depth, without_perspective, uniforms.far > 0.0);
    let clip_position = vec4f((pixel / uniforms.centre - 1.0) * vec2f(1.0, -1.0), clip_z, 1.0);
    return ParticleVaryings(clip_position, particle.centre, particle.axes, particle.colour, particle.uv_scale);
}

fn particle_colour(fragment: ParticleVaryings) -> vec4f {
    let offset = fragment.clip_position.xy - fragment.centre.xy;
    let place = vec2f(dot(offset, fragment.axes.xy), dot(offset, fragment.axes.zw));
    let is_covered = all(place >= vec2f(-0.5)) && all(place < vec2f(0.5));
    let base = sample_texture(place * fragment.uv_scale + 0.5, vec2u(0u)) * fragment.colour;
    return premultiplied(base.rgb, select(0.0, base.a, is_covered), fragment.centre.w > 0.0);
}

@fragment
fn particle_weighted(fragment: ParticleVaryings) -> @location(0) vec4f {
    return particle_colour(fragment);
}

@fragment
fn particle_coverage(fragment: ParticleVaryings) -> @location(0) vec4f {
    return coverage_code(particle_colour(fragment));
}
