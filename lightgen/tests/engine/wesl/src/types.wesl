const CELL_SIZE = 16u;

/// A cell of the grid.
struct Cell {
    first: u32,
    @if(COUNTED)
    count: u32,
    lamps: array<u32, CELL_SIZE * 2>,
}
