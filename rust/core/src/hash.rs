//! Hashes that stored models depend on. Changing one needs a new model format.

/// FNV-1a.
pub fn text(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
    text.bytes().fold(0xCBF2_9CE4_8422_2325, step)
}

/// Combines two values; their order matters.
#[inline]
pub const fn mix(a: u32, b: u32) -> u32 {
    let x = ((a as u64) << 32 | b as u64).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((x ^ x >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 32) as u32
}

/// The same for 64 bits.
#[inline]
pub const fn mix_wide(a: u64, b: u64) -> u64 {
    let x =
        (a.rotate_left(23) ^ b).wrapping_add(a).wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let x = (x ^ x >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x ^ x >> 32
}

#[test]
fn the_hashes_are_those_of_model_format_1() {
    assert_eq!(text("a"), 0xAF63_DC4C_8601_EC8C);
    assert_eq!(mix(1, 2), 1_044_481_533);
}
