//! What the generated Rust promises its callers.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

mod schema {
    lightgen_derive::include_schema!("schemas/packing.toml");
}
mod lists {
    lightgen_derive::include_schema!("../../lightgen/tests/schemas/valid/lists.toml");
}
mod values {
    lightgen_derive::include_schema!("../../lightgen/tests/schemas/valid/values.toml");
}

use schema::*;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it only counts, and leaves the rest to the system's allocator.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

pub fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

fn lights(count: usize) -> Vec<Light> {
    (0..count).map(|index| Light { range: index as f32, ..Light::default() }).collect()
}

#[test]
fn packing_and_unpacking_allocate_nothing() {
    let (lights, mut out) = (lights(100), vec![0; Web::SIZE]);
    assert_eq!(allocations_in(|| drop(std::hint::black_box(Box::new(1)))), 1);
    let count = allocations_in(|| {
        Web {}.pack_into(&lights, &mut out).unwrap();
        assert!(Web::unpack(&out).unwrap().1.eq(lights.iter().copied()));
    });
    assert_eq!(count, 0);
}

#[test]
fn one_list_has_the_same_entries_as_a_uniform_and_as_storage() {
    let (lights, mut storage) = (lights(204), vec![0; Desktop::size_for(204)]);
    let (uniform, _) = Web {}.pack(&lights).unwrap();
    Desktop {}.pack_into(&lights, &mut storage).unwrap();
    assert!(uniform.len() <= 16 << 10 && uniform[..] == storage);
}

#[test]
fn an_empty_runtime_list_still_fills_one_entry() {
    let mut out = [0xFF; 100];
    assert_eq!(Desktop {}.pack_into(&[], &mut out).unwrap().size, 96);
    assert_eq!((&out[..96], out[96]), (&[0; 96][..], 0xFF));
    assert_eq!([0, 1, 2, usize::MAX].map(Desktop::size_for), [96, 96, 176, usize::MAX]);
}

#[test]
fn an_error_leaves_the_destination_untouched() {
    let mut out = vec![0xFF; Web::SIZE];
    let too_many = PackError::TooManyEntries { list: "lights", capacity: 204, len: 205 };
    assert_eq!(Web {}.pack_into(&lights(205), &mut out), Err(too_many));
    assert_eq!(
        Desktop {}.pack_into(&lights(2), &mut out[..175]),
        Err(PackError::ShortSlice { needed: 176, len: 175 })
    );
    assert!(out.iter().all(|byte| *byte == 0xFF));
}

#[test]
fn truncation_reports_what_was_dropped() {
    let mut out = [0; 1024];
    let report = lists::Clusters::default().pack_into(&[[1.0; 3]; 5], &[], &mut out).unwrap();
    assert_eq!((report.suns.stored, report.suns.dropped), (2, 3));
    assert_eq!(out[4..8], 2.0_f32.to_le_bytes());
    assert_eq!(lists::Clusters::CLUSTERS_CAPACITY, (1024 - 48) / 16);

    let report = Elastic {}.pack_into(&[7; 5], &mut out[..14]).unwrap();
    assert_eq!((report.size, report.values), (12, ListReport { stored: 3, dropped: 2 }));
}

#[test]
fn unpacking_refuses_counts_and_codes_that_cannot_be_right() {
    let (mut bytes, _) = Web {}.pack(&[]).unwrap();
    bytes[0] = 205;
    assert_eq!(Web::unpack(&bytes).err(), Some(PackError::BadCount { list: "lights" }));
    assert_eq!(Desktop::unpack(&bytes).err(), Some(PackError::BadCount { list: "lights" }));
    assert_eq!(
        Web::unpack(&bytes[..9]).err(),
        Some(PackError::ShortSlice { needed: Web::SIZE, len: 9 })
    );

    let zeroes = [0; values::Settings::SIZE];
    assert_eq!(
        values::Settings::unpack(&zeroes),
        Err(values::PackError::UnknownCode { name: "Kind", code: 0 })
    );
}

#[test]
fn defaults_are_the_schemas() {
    use values::{Cone, Kind, Settings, Traits};
    let expected = Settings {
        kind: Kind::Spot,
        fallback: Kind::Point,
        traits: Traits(0b10_0001),
        enabled: true,
        up: [0.0, 1.0, 0.0],
        range: f32::INFINITY,
        cone: Cone { inner: 0.5, outer: 0.25 },
        tints: [[0.0, 1.0, 0.0, 1.0]; 2],
    };
    assert_eq!(Settings::default(), expected);
    assert_eq!(Settings::unpack(&expected.pack()), Ok(expected));
}

#[test]
fn dynamic_strides_and_push_ranges() {
    assert_eq!([256, 64, 32, 0].map(One::dynamic_stride), [256, 128, 96, 80]);
    assert_eq!((Push::PUSH_RANGE, Push::DATA_SIZE, Push::SIZE), (16..88, 88, 96));
}

#[test]
fn a_five_mebibyte_array_packs_on_a_small_stack() {
    let work = || {
        let (lights, mut out) = (lights(65_536), vec![0; Huge::SIZE]);
        Huge::default().pack_into(&lights, &mut out).unwrap();
        assert!(Huge::unpack(&out).unwrap().1.eq(lights));
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(work).unwrap().join().unwrap();
}

#[test]
fn twins_cast_to_the_packed_bytes() {
    let light = Light { position: [1.0, 2.0, 3.0], basis: [[4.0, 5.0, 6.0]; 3], range: 7.0 };
    assert_eq!(bytemuck::bytes_of(&LightRaw::from(&light)), light.pack());
    assert_eq!(
        bytemuck::pod_read_unaligned::<OneRaw>(&light.pack()).light.basis[2],
        [4.0, 5.0, 6.0, 0.0]
    );
    assert_eq!((LightRaw::default().range, size_of::<DesktopRaw>()), (10.0, 16));
}

#[test]
fn halves_round_as_the_half_crate_does() {
    for bits in 0..=u16::MAX {
        let exact = half::f16::from_bits(bits).to_f32();
        let loaded = Half::unpack(&bits.to_le_bytes()).unwrap().value;
        if exact.is_nan() {
            assert!(
                loaded.is_nan() && half::f16::from_le_bytes(Half { value: exact }.pack()).is_nan()
            );
            continue;
        }
        assert_eq!(loaded.to_bits(), exact.to_bits());
        // The value itself, and both sides of the tie with the next one.
        let tie = f32::midpoint(
            exact,
            half::f16::from_bits(bits + 1).to_f32().clamp(-65_536.0, 65_536.0),
        );
        for value in
            [exact, tie, tie.next_down(), tie.next_up()].into_iter().filter(|value| !value.is_nan())
        {
            assert_eq!(
                Half { value }.pack(),
                half::f16::from_f32(value).to_le_bytes(),
                "{value:e}"
            );
        }
    }
}
