//! All of a student's answers, as one file.

use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct HandIn {
    pub name: String,
    /// The fragments of their links. Of two for one exercise, the first counts.
    pub answers: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Saved<H> {
    #[serde(rename = "unspool-answers")]
    format: u32,
    #[serde(flatten)]
    hand_in: H,
}

impl HandIn {
    /// Of its file's name.
    pub const SUFFIX: &str = ".answers.json";

    pub fn to_text(&self) -> String {
        serde_json::to_string_pretty(&Saved { format: FORMAT, hand_in: self }).expect("it is plain data")
    }

    pub fn from_text(text: &str) -> Result<Self, String> {
        match serde_json::from_str(text) {
            Ok(Saved { format: FORMAT, hand_in }) => Ok(hand_in),
            Ok(Saved { format, .. }) => Err(format!("This file is in format {format}. Open it in a newer Unspool.")),
            Err(error) => Err(format!("This is not a file of answers, or it is damaged: {error}.")),
        }
    }
}
