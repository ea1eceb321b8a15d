//! What a student hands in.

use super::stretches::Stretches;
use crate::link::{Asks, Exercise, File, Link};
use crate::options::Options;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Answer {
    pub source: String,
    pub files: Vec<File>,
    /// The inputs and the schedule of a run, as a link has them.
    pub run: Option<String>,
    pub rules: String,
}

impl Exercise {
    /// Only what this exercise asks for is taken from the link, and nothing from the link's own exercise.
    pub fn answer_in(&self, link: &Link) -> Answer {
        let run = link.view.get("trace").and_then(|trace| trace["run"]["inputs"].as_str());
        Answer {
            source: link.source.clone(),
            files: link.files.clone(),
            run: run.filter(|_| self.asks == Asks::Run).map(String::from),
            rules: if self.asks == Asks::Rule { link.options.read::<Options>().0.own_rules } else { String::new() },
        }
    }

    pub fn starting_answer(&self) -> Answer {
        let run = (self.asks == Asks::Run).then(String::new);
        Answer { source: self.starter.clone(), files: self.files.clone(), run, rules: String::new() }
    }

    /// With the lines of each stretch in turn, or with the one text that is a run or some rules.
    pub fn answered_with(&self, texts: &[String]) -> Answer {
        let start = self.starting_answer();
        match self.asks {
            Asks::Run => Answer { run: Some(texts.concat()), ..start },
            Asks::Rule => Answer { rules: texts.concat(), ..start },
            Asks::Code | Asks::Annotations => {
                let (source, files) = Stretches::of_files(&start.source, &start.files).with_answers(texts).files();
                Answer { source, files, ..start }
            }
        }
    }

    /// Whether an answer to one is meant for the other, even if the task has been reworded or a goal added since.
    pub fn is_same_task(&self, other: &Self) -> bool {
        self.asks == other.asks && self.stretches().locked().eq(other.stretches().locked())
    }

    /// The link that opens an answer under this exercise.
    pub fn link_to(&self, file: &str, answer: &Answer) -> Link {
        let mut link = Link::new(file, &answer.source);
        (link.files, link.compile, link.options) = (answer.files.clone(), self.compile.clone(), self.options.clone());
        if !answer.rules.is_empty() {
            link.options = link.options.with("own-rules", &answer.rules).with("rules", self.rules_with_own());
        }
        if let Some(inputs) = &answer.run {
            link.view =
                link.view.with("tab", "trace").with("trace", serde_json::json!({ "run": { "inputs": inputs } }));
        }
        (link.carried_over, link.exercise) = (self.carried_over, Some(self.clone()));
        link
    }
}
