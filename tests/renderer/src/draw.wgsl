// Follows the generated text of the pipeline Draw.

struct Surface {
    @builtin(position) pixel: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) tint: vec3f,
    @location(4) depth: f32,
}

@vertex
fn place(corner: Corner, prop: Prop) -> Surface {
    let world_from_local = Prop_world_from_local(prop);
    let position = world_from_local * vec4f(corner.position, 1);
    let normal = normalize(world_from_local * vec4f(Corner_normal(corner), 0));
    let in_view = view.view_from_world * vec4f(position, 1);
    let uv = corner.uv * prop.repeats;
    return Surface(view.clip_from_view * in_view, position, normal, uv, prop.tint.rgb, -in_view.z);
}

fn irradiance(index: u32, position: vec3f, normal: vec3f) -> vec3f {
    if view.is_compact != 0 {
        return compact_irradiance(slim.lights[index], position, normal);
    }
    return punctual_irradiance(full.lights[index], position, normal);
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
    let albedo = surface.tint * textureSample(tiles, tile_sampler, surface.uv).rgb;
    let normal = normalize(surface.normal);
    let slice = log(surface.depth / view.near) / log(view.far / view.near);
    let cell = min(vec3u(vec3f(surface.pixel.xy / view.size, slice) * vec3f(GRID)), GRID - 1);
    let cluster = cell.x + GRID.x * (cell.y + GRID.y * cell.z);
    let count = clusters.cells[cluster].count;

    var sum = vec3f(0);
    // A cluster that ran out of room takes every light, which is slow but right.
    if view.is_culled != 0 && count <= LIGHTS_IN_A_CLUSTER {
        for (var entry = 0u; entry < count; entry++) {
            sum += irradiance(clusters.cells[cluster].lights[entry], surface.position, normal);
        }
    } else {
        for (var index = 0u; index < full.count; index++) {
            sum += irradiance(index, surface.position, normal);
        }
    }
    return vec4f(display(sum, albedo, view.exposure), 1);
}
