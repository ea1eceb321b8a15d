//! Makes a program from a seed: up to three exercises, each written in one of many ways, with one mistake or none.
//!
//! | In `exercises.txt` and `idioms.txt` | Means |
//! |---|---|
//! | `== name` | A new exercise or idiom |
//! | `<< text` | An input that suits the exercise. The first lets it succeed |
//! | `«a¦b»` | Either |
//! | `‹name¦a¦b›` | That idiom, with `a` for `$1` and `b` for `$2` |
//! | `⟦a¦kind: b⟧` | `a`, or `b` if this is the mistake |
//! | `$M`, `$N`, `$L` | A small count, a larger one, and the length of a line. `$O` is `$N + 1`, and `$K` is `$L - 1` |

use fastrand::Rng;
use std::collections::BTreeMap;

const EXERCISES: &str = include_str!("exercises.txt");
const IDIOMS: &str = include_str!("idioms.txt");

/// Tried wherever an exercise begins to read.
const ODD_INPUTS: [&[u8]; 8] = [
    b"",
    b"\n",
    b"abc def\n",
    b"\0\n1\n",
    b"0 0 0\n",
    b"-1 -1\n",
    b"\xe9\x80 1\n",
    b"1111111111222222222233333333334444444444\n1\n",
];

pub struct Program {
    pub source: String,
    /// The kind of the planted mistake, which need not be able to do harm.
    pub mistake: Option<String>,
    pub inputs: Vec<Vec<u8>>,
}

fn sections(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split("\n== ").skip(1).map(|section| {
        let (title, body) = section.split_once('\n').expect("a section has a body");
        (title.split(':').next().unwrap_or(title), body.trim_end())
    })
}

/// What comes before the first bracket of these kinds, the bracket, the parts inside it, and what comes after.
fn bracket<'t>(text: &'t str, kinds: &[char]) -> Option<(&'t str, char, Vec<&'t str>, &'t str)> {
    let start = text.find(kinds)?;
    let (mut depth, mut parts, mut from) = (0, Vec::new(), start);
    for (at, letter) in text[start..].char_indices().map(|(at, letter)| (start + at, letter)) {
        depth += i32::from("«‹⟦".contains(letter));
        let closes = "»›⟧".contains(letter);
        if depth == 1 && (at == start || closes || letter == '¦') {
            parts.extend((at != start).then(|| &text[from..at]));
            from = at + letter.len_utf8();
        }
        depth -= i32::from(closes);
        if depth == 0 {
            return Some((&text[..start], text[start..].chars().next()?, parts, &text[from..]));
        }
    }
    panic!("a bracket is not closed: {}", &text[start..])
}

/// Makes every choice but that of the mistake.
fn write_out(text: &str, rng: &mut Rng) -> String {
    let Some((before, kind, parts, after)) = bracket(text, &['«', '‹']) else { return text.into() };
    let chosen = if kind == '«' {
        parts[rng.usize(..parts.len())].into()
    } else {
        let (_, idiom) = sections(IDIOMS).find(|(name, _)| *name == parts[0]).expect("the idiom exists");
        (1..parts.len()).fold(idiom.to_owned(), |idiom, place| idiom.replace(&format!("${place}"), parts[place]))
    };
    format!("{before}{}{}", write_out(&chosen, rng), write_out(after, rng))
}

/// Offers each possible mistake by its kind, and makes those that are taken.
fn plant(text: &str, take: &mut dyn FnMut(&str) -> bool) -> String {
    let Some((before, _, parts, after)) = bracket(text, &['⟦']) else { return text.into() };
    let mut chosen = plant(parts[0], take);
    for (kind, wrong) in parts[1..].iter().map(|part| part.split_once(": ").expect("a mistake has a kind")) {
        if take(kind) {
            chosen = plant(wrong, &mut |_| false);
        }
    }
    format!("{before}{chosen}{}", plant(after, take))
}

/// Draws a kind before a place, so that rare kinds come up too.
fn with_mistake(text: &str, rng: &mut Rng) -> (String, Option<String>) {
    let (mut places, mut count) = (BTreeMap::<String, Vec<u32>>::new(), 0);
    let right = plant(text, &mut |kind| {
        count += 1;
        places.entry(kind.into()).or_default().push(count);
        false
    });
    if rng.u8(..10) < 3 {
        return (right, None);
    }
    let (kind, places) = rng.choice(places).expect("every exercise can go wrong");
    let mut left = places[rng.usize(..places.len())];
    let wrong = plant(text, &mut |_| {
        left = left.wrapping_sub(1);
        left == 0
    });
    (wrong, Some(kind))
}

pub fn program(seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    let mut exercises: Vec<_> = sections(EXERCISES).collect();
    rng.shuffle(&mut exercises);
    exercises.truncate([1, 1, 2, 2, 2, 3][rng.usize(..6)]);

    let (mut text, mut main) = (String::from("‹prelude›\n"), format!("  int result = {};\n", rng.u8(..10)));
    let (mut inputs, mut so_far) = (Vec::new(), Vec::new());
    for (name, body) in exercises {
        let (few, several, line) = (rng.u8(2..=4), rng.u8(3..=6), rng.u8(6..=10));
        let numbers = [("$M", few), ("$N", several), ("$O", several + 1), ("$L", line), ("$K", line - 1)];
        let body = numbers.iter().fold(body.to_owned(), |body, (name, number)| body.replace(name, &number.to_string()));
        let (samples, code): (Vec<_>, Vec<_>) = body.lines().partition(|line| line.starts_with("<< "));
        text += &format!("\n{}\n", code.join("\n"));
        main += &format!("  result = {name}(result % 10);\n  if (result < 0) return 1;\n");

        let samples: Vec<String> = samples.iter().map(|line| line["<< ".len()..].replace("\\n", "\n")).collect();
        if let Some(first) = samples.first() {
            inputs.extend(samples.iter().map(String::as_bytes).chain(ODD_INPUTS).map(|it| [&so_far, it].concat()));
            so_far.extend(first.bytes());
        }
    }
    if inputs.is_empty() {
        inputs.push(Vec::new());
    }
    text += &format!("\nint main(void) {{\n{main}  return 0;\n}}\n");
    let (source, mistake) = with_mistake(&write_out(&text, &mut rng), &mut rng);
    Program { source, mistake, inputs }
}
