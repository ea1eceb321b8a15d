// with:
// with: -O2
#![no_std]

// expect: unsafe assertion
#[no_mangle]
pub fn average(low: u32, high: u32) -> u32 {
    (low + high) / 2 // here
}

// expect: safe
#[no_mangle]
pub fn careful_average(low: u8, high: u8) -> u8 {
    let middle = low.min(high) + low.abs_diff(high) / 2;
    assert!(middle <= low.max(high));
    middle
}

// expect: unsafe assertion
// says: index = 4
#[no_mangle]
pub fn look_up(table: &[u8; 4], index: usize) -> u8 {
    if index <= 4 { table[index] } else { 0 } // here
}

// expect: safe
#[no_mangle]
pub fn total(bytes: &[u8; 4]) -> u16 {
    bytes.iter().map(|&byte| u16::from(byte)).sum()
}

// expect: unsafe assertion
#[no_mangle]
pub fn unwrapped(n: i8) -> i8 {
    n.checked_neg().unwrap()
}
