import package::types::{Cell as GridCell};
import elsewhere::maths::hash;

@if(WRITES) {
    @group(2) @binding(0) var<storage, read_write> cells: array<GridCell>;
}
@else
@group(2) @binding(0) var<storage> cells: array<super::super::types::Cell>;

@compute @workgroup_size(1)
fn main() {
    _ = hash(cells[0].first);
}
