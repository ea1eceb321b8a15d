//! Numbers and names as the page writes them.

/// 1204 becomes "1,204".
pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "1 call", "1,204 calls".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// At most four characters: "950", "1.2k", "34k", "5.6M".
pub fn compact(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        1000..10_000 => format!("{}.{}k", number / 1000, number % 1000 / 100),
        10_000..1_000_000 => format!("{}k", number / 1000),
        1_000_000..10_000_000 => format!("{}.{}M", number / 1_000_000, number % 1_000_000 / 100_000),
        _ => format!("{}M", number / 1_000_000),
    }
}

pub fn duration(ms: f64) -> String {
    match ms.round() as usize {
        0 => "under 1 ms".into(),
        ms @ ..1000 => format!("{ms} ms"),
        ms => format!("{}.{} s", ms / 1000, ms % 1000 / 100),
    }
}

pub fn file_name(title: &str, suffix: &str) -> String {
    title.trim().replace(|it: char| !it.is_alphanumeric(), "-") + suffix
}

#[test]
fn numbers_read_well() {
    assert_eq!([1, 1004, 2_000_030].map(|n| counted(n, "call")), ["1 call", "1,004 calls", "2,000,030 calls"]);
    assert_eq!([950, 1299, 34_000, 5_600_000].map(compact), ["950", "1.2k", "34k", "5.6M"]);
    assert_eq!([0.2, 999.4, 1250.0].map(duration), ["under 1 ms", "999 ms", "1.2 s"]);
}
