// Finds all pairs of overlapping boxes through a uniform grid, with each box in every cell that it touches.
// The kernels run in the order in which they stand here.

struct Grid {
    origin: vec2<f32>,
    last_cell: vec2<u32>,
    cells_per_unit: f32,
    box_count: u32,
    // Of cells, with at least one empty cell after the last.
    block_count: u32,
}

struct Totals {
    // Both count on when their lists are full, so that the host can make room and try again.
    pairs: atomic<u32>,
    entries: u32,
    occupied: atomic<u32>,
    fullest: atomic<u32>,
}

@group(0) @binding(0) var<uniform> grid: Grid;
// Left, top, right and bottom.
@group(0) @binding(1) var<storage, read_write> boxes: array<vec4<f32>>;
// The same in cells. They are worked out once, so that all kernels agree to the last bit.
@group(0) @binding(2) var<storage, read_write> spans: array<vec4<u32>>;
@group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>>;
// Where each cell starts within its block, and where each block starts.
@group(0) @binding(4) var<storage, read_write> cell_starts: array<u32>;
@group(0) @binding(5) var<storage, read_write> block_starts: array<u32>;
// A cell and a box.
@group(0) @binding(6) var<storage, read_write> entries: array<vec2<u32>>;
@group(0) @binding(7) var<storage, read_write> pairs: array<vec2<u32>>;
@group(0) @binding(8) var<storage, read_write> totals: Totals;

// Drivers cut a longer loop short, or reset the device.
const LONGEST_LOOP = 16384u;
const GROUP = 256u;
const GROUPS_IN_A_ROW = 256u;

struct Thread {
    @builtin(local_invocation_index) lane: u32,
    @builtin(workgroup_id) group: vec3<u32>,
}

// Work is dispatched in two dimensions, because one holds only 65,535 groups. The rows have a fixed length, since on
// DX12 wgpu gives a wrong count of groups to any function but the entry point.
fn group_number(thread: Thread) -> u32 {
    return thread.group.y * GROUPS_IN_A_ROW + thread.group.x;
}

fn thread_number(thread: Thread) -> u32 {
    return group_number(thread) * GROUP + thread.lane;
}

fn cell_at(place: vec2<u32>) -> u32 {
    return place.y * (grid.last_cell.x + 1u) + place.x;
}

fn start_of(cell: u32) -> u32 {
    return block_starts[cell / GROUP] + cell_starts[cell];
}

var<workgroup> partial: array<u32, GROUP>;

// The sum of `value` over the lanes before this one.
fn sum_before(lane: u32, value: u32) -> u32 {
    var sum = value;
    for (var stride = 1u; stride < GROUP; stride *= 2u) {
        partial[lane] = sum;
        workgroupBarrier();
        if lane >= stride {
            sum += partial[lane - stride];
        }
        workgroupBarrier();
    }
    return sum - value;
}

@compute @workgroup_size(GROUP)
fn count(thread: Thread) {
    let index = thread_number(thread);
    if index >= grid.box_count {
        return;
    }
    let span = min(vec4<u32>((boxes[index] - grid.origin.xyxy) * grid.cells_per_unit), grid.last_cell.xyxy);
    spans[index] = span;
    for (var row = span.y; row <= span.w; row++) {
        for (var column = span.x; column <= span.z; column++) {
            atomicAdd(&counts[cell_at(vec2(column, row))], 1u);
        }
    }
}

@compute @workgroup_size(GROUP)
fn sum_cells(thread: Thread) {
    let block = group_number(thread);
    if block >= grid.block_count {
        return;
    }
    let cell = thread_number(thread);
    let own = atomicLoad(&counts[cell]);
    let before = sum_before(thread.lane, own);
    cell_starts[cell] = before;
    if thread.lane == GROUP - 1u {
        block_starts[block] = before + own;
    }
    if own > 0u {
        atomicAdd(&totals.occupied, 1u);
        atomicMax(&totals.fullest, own);
    }
}

// One group does this, each lane taking a run of blocks.
@compute @workgroup_size(GROUP)
fn sum_blocks(thread: Thread) {
    let run = (grid.block_count + GROUP - 1u) / GROUP;
    let first = thread.lane * run;
    let end = min(first + run, grid.block_count);
    var own = 0u;
    for (var block = first; block < end; block++) {
        own += block_starts[block];
    }
    var start = sum_before(thread.lane, own);
    for (var block = first; block < end; block++) {
        let size = block_starts[block];
        block_starts[block] = start;
        start += size;
    }
    if thread.lane == GROUP - 1u {
        totals.entries = start;
    }
}

@compute @workgroup_size(GROUP)
fn scatter(thread: Thread) {
    let index = thread_number(thread);
    if index >= grid.box_count || totals.entries > arrayLength(&entries) {
        return;
    }
    let span = spans[index];
    for (var row = span.y; row <= span.w; row++) {
        for (var column = span.x; column <= span.z; column++) {
            let cell = cell_at(vec2(column, row));
            entries[start_of(cell) + atomicSub(&counts[cell], 1u) - 1u] = vec2(cell, index);
        }
    }
}

// Each entry meets the later ones of its cell.
@compute @workgroup_size(GROUP)
fn search(thread: Thread) {
    let place = thread_number(thread);
    if place >= totals.entries || totals.entries > arrayLength(&entries) {
        return;
    }
    let cell = entries[place].x;
    let index = entries[place].y;
    let own = boxes[index];
    let end = start_of(cell + 1u);
    // The host refuses a frame with so full a cell.
    if end - start_of(cell) > LONGEST_LOOP {
        return;
    }
    for (var later = place + 1u; later < end; later++) {
        let other = entries[later].y;
        let overlaps = all(own.xy <= boxes[other].zw) && all(boxes[other].xy <= own.zw);
        // Of the cells that two boxes share, the first reports them.
        if overlaps && cell_at(max(spans[index].xy, spans[other].xy)) == cell {
            let slot = atomicAdd(&totals.pairs, 1u);
            if slot < arrayLength(&pairs) {
                pairs[slot] = vec2(index, other);
            }
        }
    }
}
