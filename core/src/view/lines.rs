//! The text of the IR or the source, by line.

use super::ir_text::is_clutter;

/// A text whose lines can be looked up.
pub(super) struct Lines {
    text: String,
    starts: Vec<usize>,
}

impl Lines {
    pub fn new(text: String) -> Self {
        let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, starts }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn count(&self) -> u32 {
        self.starts.len() as u32
    }

    /// Counted from 1; empty past the end.
    pub fn get(&self, line: u32) -> &str {
        let start = self.starts.get((line as usize).wrapping_sub(1));
        start.and_then(|&start| self.text[start..].lines().next()).unwrap_or_default()
    }

    /// The numbers of the lines that are left once clutter and the gaps that it leaves are gone.
    pub fn tidy(&self) -> Vec<u32> {
        let mut kept: Vec<u32> = Vec::new();
        for line in (1..=self.count()).filter(|&line| !is_clutter(self.get(line))) {
            if !self.get(line).is_empty() || kept.last().is_some_and(|&last| !self.get(last).is_empty()) {
                kept.push(line);
            }
        }
        kept
    }
}
