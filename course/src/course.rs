//! A course, and its form as a file or a link.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use unspool_core::WarningKind;
use unspool_core::link::{self, FORMAT, Link, LinkError};

/// The step that a lesson opens on.
pub const START: &str = "";
/// The step that sets a lesson's exercise.
pub const EXERCISE: &str = "exercise";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Course {
    pub title: String,
    #[serde(default)]
    pub about: String,
    pub weeks: Vec<Week>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Week {
    pub title: String,
    pub lessons: Vec<Lesson>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lesson {
    pub name: String,
    pub title: String,
    /// In Markdown. A link to `#STEP` opens that step, and a verdict in bold is that of the step last linked.
    pub text: String,
    pub steps: BTreeMap<String, Step>,
    /// What answers the exercise. It is never handed out.
    #[serde(skip)]
    pub solution: Option<Vec<String>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Step {
    pub link: Link,
    /// Parts of the verdict's sentence on which the text relies.
    #[serde(skip)]
    pub says: Vec<String>,
    /// The kind of the warning that comes with the verdict.
    #[serde(skip)]
    pub warns: Option<WarningKind>,
}

impl From<Link> for Step {
    fn from(link: Link) -> Self {
        Self { link, says: Vec::new(), warns: None }
    }
}

/// The number is the format of its links.
#[derive(Serialize, Deserialize)]
struct Saved<C> {
    #[serde(rename = "unspool-course")]
    format: u32,
    course: C,
}

impl Lesson {
    pub fn exercise(&self) -> Option<&Link> {
        self.steps.get(EXERCISE).map(|step| &step.link).filter(|link| link.exercise.is_some())
    }

    /// A lesson may be an exercise alone.
    pub fn first_step(&self) -> &'static str {
        if self.steps.contains_key(START) { START } else { EXERCISE }
    }
}

impl Course {
    /// Of the fragment of its link.
    pub const PREFIX: &str = "course/";
    /// Of its file's name.
    pub const SUFFIX: &str = ".course.json";

    pub fn lessons(&self) -> impl Iterator<Item = &Lesson> {
        self.weeks.iter().flat_map(|week| &week.lessons)
    }

    pub fn lesson(&self, name: &str) -> Option<&Lesson> {
        self.lessons().find(|lesson| lesson.name == name)
    }

    /// What its author must mend before it is handed out.
    pub fn validate(&self) -> Result<(), String> {
        if self.title.trim().is_empty() || self.lessons().next().is_none() {
            return Err("A course needs a title and a lesson.".into());
        }
        for (place, Lesson { name, title, steps, .. }) in self.lessons().enumerate() {
            let is_plain = !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
            if !is_plain || self.lessons().take(place).any(|other| other.name == *name) {
                return Err(format!(
                    "The lesson `{name}` needs a name of its own, made of letters, digits, `-` and `_`."
                ));
            }
            if title.trim().is_empty() || !steps.contains_key(START) && !steps.contains_key(EXERCISE) {
                return Err(format!("Lesson {} needs a title, and a program or an exercise.", place + 1));
            }
            if let Some(Step { link, .. }) = steps.get(EXERCISE) {
                let fault = link.exercise.as_ref().map_or(Err("Its link sets none.".into()), |it| it.validate());
                fault.map_err(|fault| format!("The exercise of “{title}”: {fault}"))?;
            }
        }
        Ok(())
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string(&Saved { format: FORMAT, course: self }).expect("a course is plain data")
    }

    /// It may be unfinished.
    pub fn from_text(text: &str) -> Result<Self, String> {
        let damaged = |error| format!("This is not a course that Unspool made, or it is damaged: {error}.");
        let text = text.trim_start_matches('\u{feff}');
        let format = serde_json::from_str::<Saved<serde::de::IgnoredAny>>(text).map_err(damaged)?.format;
        let migrate =
            |link: Link| link.migrated_from(format).map_err(|error| error.to_string().replace("link", "course"));
        migrate(Link::default())?;
        let mut course = serde_json::from_str::<Saved<Self>>(text).map_err(damaged)?.course;
        for step in course.weeks.iter_mut().flat_map(|week| &mut week.lessons).flat_map(|it| it.steps.values_mut()) {
            step.link = migrate(std::mem::take(&mut step.link))?;
        }
        Ok(course)
    }

    /// The fragment of its link, without the `#`.
    pub fn pack(&self) -> Result<String, LinkError> {
        Ok(format!("{}{}", Self::PREFIX, link::pack(FORMAT, self.to_text().as_bytes())?))
    }

    pub fn unpack(fragment: &str) -> Result<Self, String> {
        let packed = fragment.strip_prefix(Self::PREFIX).ok_or(LinkError::Foreign).and_then(link::unpack);
        Self::from_text(&String::from_utf8_lossy(&packed.map_err(|error| error.to_string())?.1))
    }
}
