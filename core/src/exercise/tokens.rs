//! The words, literals and single signs of a program, without its comments.

/// `None` if a comment is left open. Outside C, a comment begins with a semicolon.
pub(super) fn tokens(mut text: &str, is_c: bool) -> Option<Vec<&str>> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '$');
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return Some(tokens) };
        if text.starts_with(if is_c { "//" } else { ";" }) {
            text = text.split_once('\n').map_or("", |(_, rest)| rest);
        } else if let Some(comment) = text.strip_prefix("/*") {
            text = comment.split_once("*/")?.1;
        } else if let Some((_, sign)) = DIGRAPHS.iter().find(|(digraph, _)| is_c && text.starts_with(digraph)) {
            tokens.push(*sign);
            text = &text[2..];
        } else {
            let length = match first {
                '"' | '\'' => literal_length(text, first),
                _ if is_in_word(first) => text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()),
                _ => first.len_utf8(),
            };
            tokens.push(&text[..length]);
            text = &text[length..];
        }
    }
}

const DIGRAPHS: [(&str, &str); 3] = [("<%", "{"), ("%>", "}"), ("%:", "#")];

/// One that is not closed ends with its line.
fn literal_length(text: &str, quote: char) -> usize {
    let mut escaped = true;
    for (at, letter) in text.char_indices() {
        if letter == '\n' || letter == quote && !escaped {
            return at + 1;
        }
        escaped = !escaped && letter == '\\';
    }
    text.len()
}

/// How many braces are open after each token, given how many were before.
pub(super) fn depths(tokens: &[&str], before: i32) -> impl Iterator<Item = i32> {
    tokens.iter().scan(before, |depth, &token| {
        *depth += i32::from(token == "{") - i32::from(token == "}");
        Some(*depth)
    })
}
