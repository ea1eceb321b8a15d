//! What the fragment of the page's URL can name.

use super::{courses, drafts, links};
use crate::state::State;
use std::fmt;
use unspool_core::link::Link;
use unspool_course::{Course, EXAMPLES, Example};

#[derive(Clone, Debug, PartialEq)]
pub enum Address {
    Example(String),
    Lesson {
        name: String,
        step: String,
    },
    Draft(String),
    /// The whole fragment.
    Course(String),
    Link(String),
}

pub struct Opened {
    pub state: State,
    pub draft: Option<drafts::Draft>,
    pub warning: Option<String>,
}

fn name_of(example: &Example) -> &'static str {
    example.file.split('.').next().unwrap_or_default()
}

impl Address {
    pub fn example(example: &Example) -> Self {
        Self::Example(name_of(example).into())
    }

    pub fn lesson(name: &str, step: &str) -> Self {
        Self::Lesson { name: name.into(), step: step.into() }
    }

    /// `None` if there is no fragment.
    pub fn current() -> Option<Self> {
        let hash = gloo::utils::window().location().hash().unwrap_or_default();
        let fragment = hash.strip_prefix('#')?;
        Some(match fragment.split_once('/') {
            Some(("example", name)) => Self::Example(name.into()),
            Some(("lesson", path)) => {
                let (name, step) = path.split_once('/').unwrap_or((path, unspool_course::START));
                Self::lesson(name, step)
            }
            Some(("draft", id)) => Self::Draft(id.into()),
            _ if fragment.starts_with(Course::PREFIX) => Self::Course(fragment.into()),
            _ => Self::Link(fragment.into()),
        })
    }

    pub fn open(&self) -> Result<Opened, String> {
        let of_link = |link: &Link, draft| {
            let (state, unknown) = links::state_of(link);
            let warning = (!unknown.is_empty()).then(|| {
                let names: String = unknown.join(", ").chars().take(200).collect();
                format!("This copy of Unspool does not know some options of this link, so the verdict may differ from the sender's: {names}.")
            });
            Opened { state, draft, warning }
        };
        match self {
            Self::Example(name) => {
                let example = EXAMPLES.iter().find(|example| name_of(example) == name);
                Ok(of_link(&example.ok_or("There is no example at this address.")?.link(), None))
            }
            Self::Lesson { name, step } => {
                let step = courses::with_lesson(name).and_then(|(_, lesson)| lesson.steps.get(step));
                let hint = if name.contains('.') { "Open its course first" } else { "Course lists them all" };
                Ok(of_link(&step.ok_or_else(|| format!("There is no lesson at this address. {hint}."))?.link, None))
            }
            Self::Course(fragment) => {
                let (lesson, warning) = courses::open(fragment)?;
                let opened = of_link(&lesson.steps[lesson.first_step()].link, None);
                Ok(Opened { warning: warning.or(opened.warning), ..opened })
            }
            Self::Draft(id) => {
                let (draft, link) = drafts::Draft::open(id).ok_or(
                    "This address names a draft that is not in this browser. To send a program, press Share and send that link.",
                )?;
                Ok(of_link(&link, Some(draft)))
            }
            Self::Link(fragment) => Ok(of_link(&Link::unpack(fragment).map_err(|error| error.to_string())?, None)),
        }
    }

    /// The whole URL, for the full page or the embedded view.
    pub fn url(&self, embedded: bool) -> String {
        let here = gloo::utils::window().location().href().unwrap_or_default();
        let page = here.split(['?', '#']).next().unwrap_or_default();
        format!("{page}{}{self}", if embedded { "?embed" } else { "" })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Example(name) => write!(f, "#example/{name}"),
            Self::Lesson { name, step } if step == unspool_course::START => write!(f, "#lesson/{name}"),
            Self::Lesson { name, step } => write!(f, "#lesson/{name}/{step}"),
            Self::Draft(id) => write!(f, "#draft/{id}"),
            Self::Course(fragment) | Self::Link(fragment) => write!(f, "#{fragment}"),
        }
    }
}
