// Follows the generated text of the pipeline Cull.

// Moves each light, and finds the sphere that it reaches.
@compute @workgroup_size(WORKGROUP_SIZE)
fn move_lights(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= full.count {
        return;
    }
    var sphere: vec4f;
    if view.is_compact != 0 {
        slim.lights[id.x] = compact_moved(slim.lights[id.x], view.pivot, view.turn);
        sphere = compact_bounds(slim.lights[id.x]);
    } else {
        full.lights[id.x] = punctual_moved(full.lights[id.x], view.pivot, view.turn);
        sphere = punctual_bounds(full.lights[id.x]);
    }
    bounds.spheres[id.x] = vec4f((view.view_from_world * vec4f(sphere.xyz, 1)).xyz, sphere.w);
}

// A corner of the grid, in view space. Each slice is deeper than the one before by one factor.
fn corner(cell: vec3u) -> vec3f {
    let share = vec3f(cell) / vec3f(GRID);
    let depth = view.near * pow(view.far / view.near, share.z);
    let zoom = vec2f(view.clip_from_view[0].x, view.clip_from_view[1].y);
    return vec3f(vec2f(2 * share.x - 1, 1 - 2 * share.y) / zoom, -1) * depth;
}

// Lists the lights that reach each cluster.
@compute @workgroup_size(WORKGROUP_SIZE)
fn fill_clusters(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec3u(id.x, id.x / GRID.x, id.x / (GRID.x * GRID.y)) % GRID;
    var low = corner(cell);
    var high = low;
    for (var bits = 1u; bits < 8; bits++) {
        let point = corner(cell + ((vec3u(bits) >> vec3u(0, 1, 2)) & vec3u(1)));
        low = min(low, point);
        high = max(high, point);
    }
    var count = 0u;
    for (var index = 0u; index < full.count; index++) {
        if sphere_touches_box(bounds.spheres[index], low, high) {
            if count < LIGHTS_IN_A_CLUSTER {
                clusters.cells[id.x].lights[count] = index;
            }
            count++;
        }
    }
    clusters.cells[id.x].count = count;
}
