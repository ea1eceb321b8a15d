//! From a teacher's exercises and what a class has handed in, to the rows of a table of marks. Whoever runs the compiler
//! judges each row.

mod hand_in;
mod list;
mod table;
#[cfg(test)]
mod tests;

pub use hand_in::HandIn;
pub use table::{Mark, Outcome, to_csv};

use crate::{COURSE, Course};
use unspool_core::exercise::Answer;
use unspool_core::link::{Exercise, Link};

/// For one answer, unless the teacher says otherwise.
pub const SECONDS_FOR_AN_ANSWER: u32 = 20;

/// One of the teacher's own exercises.
#[derive(Clone, PartialEq)]
pub struct Task {
    pub title: String,
    pub file: String,
    pub exercise: Exercise,
}

/// What one student has handed in.
#[derive(Clone, Debug, PartialEq)]
pub struct Submission {
    pub name: String,
    /// Or why one cannot be read.
    pub links: Vec<Result<Link, String>>,
    /// It has all of the student's answers, to this course or any other.
    pub is_whole: bool,
}

#[derive(Clone, PartialEq)]
pub struct Row {
    pub name: String,
    /// Its place among the tasks. `None` if nothing tells which it is meant for.
    pub task: Option<usize>,
    /// The mark, if it is clear without judging.
    pub answer: Result<Answer, Mark>,
}

fn fragment_of(address: &str) -> &str {
    address.trim().rsplit('#').next().unwrap_or_default()
}

impl Task {
    fn of(title: &str, link: &Link) -> Option<Self> {
        Some(Self { title: title.into(), file: link.file.clone(), exercise: link.exercise.clone()? })
    }

    pub fn all_of(course: &Course) -> Vec<Self> {
        course.lessons().filter_map(|lesson| Self::of(&lesson.title, lesson.exercise()?)).collect()
    }

    /// From the link of an exercise or a course, the text of a course's file, the address of a lesson, or `course`.
    pub fn named_by(text: &str) -> Result<Vec<Self>, String> {
        let (text, fragment) = (text.trim_start_matches('\u{feff}').trim(), fragment_of(text));
        let tasks = match fragment.strip_prefix("lesson/").map(|path| path.trim_end_matches("/exercise")) {
            _ if text.starts_with('{') => Self::all_of(&Course::from_text(text)?),
            _ if text == "course" => Self::all_of(&COURSE),
            _ if fragment.starts_with(Course::PREFIX) => Self::all_of(&Course::unpack(fragment)?),
            Some(name) => {
                let lesson = COURSE.lesson(name).ok_or_else(|| format!("There is no lesson `{name}`."))?;
                Vec::from_iter(lesson.exercise().and_then(|link| Self::of(&lesson.title, link)))
            }
            None => {
                let link = Link::unpack(fragment).map_err(|error| error.to_string())?;
                Vec::from_iter(Self::of(&link.file, &link))
            }
        };
        tasks.iter().try_for_each(|task| task.exercise.validate())?;
        if tasks.is_empty() { Err("This sets no exercise.".into()) } else { Ok(tasks) }
    }

    /// The student's copy only tells which exercise is meant.
    fn is_meant_by(&self, link: &Link) -> bool {
        link.exercise.as_ref().is_some_and(|copy| copy.is_same_task(&self.exercise))
    }
}

impl Submission {
    /// From a file of answers, or a list of names and links. `source` names it where no student is named.
    pub fn all_in(text: &str, source: &str) -> Result<Vec<Self>, String> {
        let text = text.trim_start_matches('\u{feff}');
        if text.contains('\0') {
            return Err(format!("{source} is not text. If it is a spreadsheet, save it as CSV."));
        }
        if !text.trim_start().starts_with('{') {
            return Ok(list::read(text, source));
        }
        let (name, links) = match HandIn::from_text(text) {
            Ok(HandIn { name, answers }) => (name, answers.iter().map(|it| list::link_in(it)).collect()),
            Err(fault) => (String::new(), vec![Err(fault)]),
        };
        Ok(vec![Self { name: if name.trim().is_empty() { source.into() } else { name }, links, is_whole: true }])
    }

    pub fn warning(all: &[Self]) -> Option<String> {
        let name = &all.iter().find(|it| it.name.contains(char::REPLACEMENT_CHARACTER))?.name;
        let name = name.replace(char::is_control, " ");
        Some(format!("The list is not UTF-8, so names such as “{name}” have lost letters. Save it as “CSV UTF-8”."))
    }

    pub fn rows(&self, tasks: &[Task]) -> Vec<Row> {
        let row = |task: Option<usize>, answer| Row { name: self.name.clone(), task, answer };
        let answer = |place: usize, link: &Link| row(Some(place), Ok(tasks[place].exercise.answer_in(link)));
        let only = (tasks.len() == 1).then_some(0);
        let broken = |fault: &String| row(only, Err(Mark::new(Outcome::Broken, fault)));
        if !self.is_whole {
            let read = |link: &Link| match tasks.iter().position(|task| task.is_meant_by(link)).or(only) {
                Some(place) => answer(place, link),
                None => row(None, Err(Mark::new(Outcome::Broken, "This link answers none of the exercises."))),
            };
            return self.links.iter().map(|link| link.as_ref().map_or_else(broken, read)).collect();
        }
        let of_task = |(place, task): (usize, &Task)| match self.links.iter().flatten().find(|it| task.is_meant_by(it))
        {
            Some(link) => answer(place, link),
            None => row(Some(place), Err(Mark::new(Outcome::Missing, ""))),
        };
        let faults = Vec::from_iter(self.links.iter().filter_map(|link| link.as_ref().err()).map(broken));
        let is_unread = !faults.is_empty() && faults.len() == self.links.len();
        tasks.iter().enumerate().filter(|_| !is_unread).map(of_task).chain(faults).collect()
    }
}

impl Row {
    pub fn title<'t>(&self, tasks: &'t [Task]) -> &'t str {
        self.task.map_or("", |place| &tasks[place].title)
    }

    /// The answer under the teacher's exercise. It leads to the teacher's page, wherever the student's link led.
    pub fn url(&self, tasks: &[Task], page: &str) -> Option<String> {
        let Task { file, exercise, .. } = &tasks[self.task?];
        Some(format!("{page}#{}", exercise.link_to(file, self.answer.as_ref().ok()?).pack().ok()?))
    }
}
