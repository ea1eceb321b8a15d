//! The part of a line of C that a block was made from. Debug info gives only a point for each instruction, so a line
//! is cut wherever control may pass to another block, and the pieces that hold a point are kept.

const CUTS: [&str; 7] = [";", "{", "}", "&&", "||", "?", ":"];

/// `columns` count bytes from 1.
pub(in crate::view) fn excerpt(line: &str, columns: &[u32]) -> String {
    let mut pieces = Vec::new();
    let (mut start, mut quote, mut escaped) = (0, None, false);
    // For each open parenthesis, whether it holds the head of a statement, after which control passes on.
    let mut heads = Vec::new();
    for (at, character) in line.char_indices() {
        match (quote, character) {
            (Some(_), _) if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(open), _) => quote = quote.filter(|_| character != open),
            (None, '"' | '\'') => quote = Some(character),
            (None, '(') => {
                let word = line[..at].trim_end().rsplit(|it: char| !it.is_alphanumeric() && it != '_').next();
                heads.push(matches!(word, Some("if" | "for" | "while" | "switch")));
            }
            (None, ')') => {
                if heads.pop() == Some(true) {
                    pieces.push(start..at + 1);
                    start = at + 1;
                }
            }
            (None, _) if line[at..].starts_with("//") => {
                pieces.push(start..at);
                start = line.len();
                break;
            }
            (None, _) => {
                if let Some(cut) = CUTS.iter().find(|&cut| at >= start && line[at..].starts_with(cut)) {
                    pieces.push(start..at);
                    start = at + cut.len();
                }
            }
        }
    }
    pieces.push(start..line.len());
    pieces.retain(|piece| columns.iter().any(|&column| piece.contains(&(column as usize).wrapping_sub(1))));
    match (pieces.first(), pieces.last()) {
        (Some(first), Some(last)) => balanced(line[first.start..last.end].trim()),
        _ => String::new(),
    }
}

/// Mends what a cut inside parentheses leaves behind.
fn balanced(text: &str) -> String {
    let open = text.matches('(').count().saturating_sub(text.matches(')').count());
    let mut closed = text.matches(')').count().saturating_sub(text.matches('(').count());
    if open > 0 {
        let head_of_for = text.strip_prefix("for").and_then(|rest| rest.trim_start().strip_prefix('('));
        return head_of_for.map_or_else(|| format!("{text} …"), str::to_owned);
    }
    let mut text = text;
    while let Some(shorter) = text.strip_suffix(')').filter(|_| closed > 0) {
        (text, closed) = (shorter, closed - 1);
    }
    text.to_owned()
}

#[test]
fn each_part_of_a_line_stands_alone() {
    let line = "  for (int i = 0; i < f(n); i++) // go; on";
    assert_eq!([12, 21, 30].map(|column| excerpt(line, &[column])), ["int i = 0", "i < f(n)", "i++"]);
    assert_eq!([7, 16].map(|column| excerpt("if (a < b && b < c) {", &[column])), ["if (a < b …", "b < c"]);
    assert_eq!(excerpt(r#"puts("é;\"?"); x = 1;"#, &[1]), r#"puts("é;\"?")"#);
    let line = "for (i = 0; i < 4; i++) if (a[i]) a[i] = f();";
    assert_eq!([21, 29, 40].map(|column| excerpt(line, &[column])), ["i++", "if (a[i])", "a[i] = f()"]);
    assert_eq!(excerpt("}", &[1]), "");
}
