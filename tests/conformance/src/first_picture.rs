//! The picture in which each of the manual's getting-started pages ends.

const SIDE: usize = 256;
const HEADER: &[u8] = b"P6 256 256 255\n";

/// Fails the test unless this PPM file shows the floor under the three lights. The falloff is the
/// one that KHR_lights_punctual recommends, with the starter's range of 10 and its ambient light.
pub fn assert_is_first_picture(file: &[u8]) {
    let pixels = file.strip_prefix(HEADER).expect("a PPM of 256 by 256").as_chunks::<3>().0;
    assert_eq!(pixels.len(), SIDE * SIDE);
    for (index, pixel) in pixels.iter().enumerate() {
        let [x, z] = [index % SIDE, index / SIDE].map(|own| (own as f64 + 0.5) / 32.0 - 4.0);
        let mut sum = [0.03, 0.05, 0.03];
        for (at, color) in [(-1.5, [1.0, 0.4, 0.1]), (1.5, [0.1, 0.4, 1.0])] {
            let distance = (x - at).hypot(z).hypot(1.0);
            let share = (1.0 - (distance / 10.0).powi(4)) / distance.powi(3);
            sum = std::array::from_fn(|lane| sum[lane] + share * color[lane]);
        }
        let is_near = |(byte, lane): (&u8, f64)| {
            (f64::from(*byte) - 255.0 * lane.sqrt().min(1.0)).abs() <= 1.5
        };
        assert!(pixel.iter().zip(sum).all(is_near), "{pixel:?} at {x}, {z}");
    }
}
