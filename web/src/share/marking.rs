//! Marking: a teacher's exercises, what the class has handed in, and the table that comes of them.

use super::judging::{Judgement, is_clang_free, judge};
use super::{Address, courses, files};
use crate::components::controls::{lines_of, select, text_of};
use crate::components::with_code;
use crate::glue;
use crate::pipeline::{self, use_pipeline};
use crate::words::counted;
use futures::channel::oneshot;
use futures::future::{Either, select as first_of};
use gloo::timers::callback::Timeout;
use js_sys::Promise;
use std::cell::RefCell;
use std::rc::Rc;
use unspool_core::exercise::Answer;
use unspool_course::marking::{Mark, Outcome, Row, SECONDS_FOR_AN_ANSWER, Submission, Task, to_csv};
use web_sys::HtmlInputElement;
use yew::prelude::*;

#[derive(PartialEq)]
struct Batch {
    tasks: Vec<Task>,
    rows: Vec<Row>,
    /// Each row's, worked out once.
    urls: Vec<Option<String>>,
    /// Of the first rows.
    marks: RefCell<Vec<Mark>>,
}

fn page() -> String {
    Address::Link(String::new()).url(false).trim_end_matches('#').into()
}

async fn mark(Task { file, exercise, .. }: &Task, answer: &Answer) -> Mark {
    let (ring, alarm) = oneshot::channel();
    let _timer = Timeout::new(1000 * SECONDS_FOR_AN_ANSWER, move || _ = ring.send(()));
    match first_of(Box::pin(judge(exercise, file, answer, &|_| ())), alarm).await {
        Either::Left((Judgement { breakdown: Some(why), .. }, _)) => Mark::new(Outcome::Undecided, &why),
        Either::Left((judgement, _)) => Mark::of(judgement.objection()),
        Either::Right(_) => {
            glue::cancel_compile();
            Mark::too_slow(SECONDS_FOR_AN_ANSWER.into())
        }
    }
}

impl Batch {
    fn new(tasks: Vec<Task>, submissions: &[Submission]) -> Result<Self, String> {
        let rows = Vec::from_iter(submissions.iter().flat_map(|it| it.rows(&tasks)));
        if rows.is_empty() {
            return Err("There is nothing to mark. Paste a list, or add files.".into());
        }
        let urls = rows.iter().map(|row| row.url(&tasks, &page())).collect();
        Ok(Self { tasks, rows, urls, marks: RefCell::default() })
    }

    async fn mark_the_rest(&self, show: impl Fn()) {
        // So that fetching the compiler does not count against the first answer.
        if let Some(Task { file, exercise, .. }) = self.tasks.iter().find(|task| task.file.ends_with(".c")) {
            judge(exercise, file, &exercise.starting_answer(), &|_| ()).await;
        }
        let done = self.marks.borrow().len();
        for (place, row) in self.rows.iter().enumerate().skip(done) {
            let twin = self.rows[..place].iter().position(|it| (it.task, &it.answer) == (row.task, &row.answer));
            let known = twin.map(|twin| self.marks.borrow()[twin].clone());
            let mark = match (&row.answer, known) {
                (Err(mark), _) => mark.clone(),
                (_, Some(mark)) => mark,
                (Ok(answer), None) => mark(&self.tasks[row.task.expect("an answer has its task")], answer).await,
            };
            self.marks.borrow_mut().push(mark);
            show();
        }
    }

    fn table(self: &Rc<Self>) -> Html {
        let (marks, batch) = (self.marks.borrow(), self.clone());
        let is_done = marks.len() == self.rows.len();
        let save = move |_| {
            glue::download(
                "marks.csv",
                "text/csv",
                &to_csv(&batch.tasks, batch.rows.iter().zip(&*batch.marks.borrow()), &page()),
            )
        };
        let line = |((row, url), Mark { outcome, reason }): ((&Row, &Option<String>), &Mark)| {
            html! {
                <tr>
                    <th scope="row">{&row.name}</th>
                    if self.tasks.len() > 1 { <td>{row.title(&self.tasks)}</td> }
                    <td data-result={outcome.to_string()}>{outcome.to_string()}</td>
                    <td class="faint">{with_code(reason)}</td>
                    <td>if let Some(url) = url { <a href={url.clone()} target="_blank">{"Open"}</a> }</td>
                </tr>
            }
        };
        let progress = format!("Judging {} of {}…", marks.len() + 1, self.rows.len());
        html! {
            <>
                <div class="choices">
                    <p class="totals" aria-live="polite" data-done={is_done.to_string()}>{if is_done { Mark::totals(marks.iter()) } else { progress }}</p>
                    <span class="spacer" />
                    <button disabled={!is_done} onclick={save}>{"Save as CSV"}</button>
                </div>
                <table class="facts" aria-label="Marks">{for self.rows.iter().zip(&self.urls).zip(marks.iter()).map(line)}</table>
            </>
        }
    }
}

/// The promise is from `glue::files_of`.
async fn read_files(found: Promise) -> Result<Vec<Submission>, String> {
    let mut submissions = Vec::new();
    for (name, file) in files::named_files(found).await? {
        submissions.extend(Submission::all_in(&files::text_of(&name, &file).await?, &name)?);
    }
    Ok(submissions)
}

#[component]
pub fn Marking() -> Html {
    let (course, link, list) = (use_state(|| None::<String>), use_state(String::new), use_state(String::new));
    let (dropped, problem, redraw) =
        (use_mut_ref(Vec::<Submission>::new), use_state(|| None::<String>), use_force_update());
    let (batch, is_free) = (use_state(|| None::<(u32, Rc<Batch>)>), is_clang_free(&use_pipeline()));
    use_effect_with(batch.as_ref().map(|it| it.0).filter(|_| is_free), {
        let (batch, redraw) = (batch.as_ref().map(|it| it.1.clone()).filter(|_| is_free), redraw.clone());
        move |_| {
            let batch = batch.filter(|it| it.marks.borrow().len() < it.rows.len());
            let task =
                batch.map(|it| pipeline::Task::spawn(async move { it.mark_the_rest(|| redraw.force_update()).await }));
            move || drop(task)
        }
    });
    let add_files = Callback::from({
        let (dropped, problem) = (dropped.clone(), problem.setter());
        move |found| {
            let (dropped, problem) = (dropped.clone(), problem.clone());
            wasm_bindgen_futures::spawn_local(async move {
                problem.set(read_files(found).await.map(|more| dropped.borrow_mut().extend(more)).err())
            });
        }
    });
    let start = {
        let (course, link, list, dropped, batch) =
            (course.clone(), link.clone(), list.clone(), dropped.clone(), batch.clone());
        let begin = move || {
            let tasks = match courses::all().into_iter().find(|it| Some(&it.0) == course.as_ref()) {
                Some((_, course)) => Task::all_of(course),
                None if link.trim().is_empty() => {
                    return Err("Choose a course, or paste the link of your exercise.".into());
                }
                None => Task::named_by(&link).map_err(|fault| format!("Your exercise cannot be read. {fault}"))?,
            };
            let submissions = [Submission::all_in(&list, "the list")?, dropped.borrow().clone()].concat();
            batch.set(Some((batch.as_ref().map_or(0, |it| it.0 + 1), Rc::new(Batch::new(tasks, &submissions)?))));
            Ok(Submission::warning(&submissions))
        };
        let problem = problem.setter();
        move |_| problem.set(begin().unwrap_or_else(Some))
    };
    let ondrop = add_files.filter_reform(|event: DragEvent| Some(glue::files_of(&event.data_transfer()?.into())));
    let onchange = add_files.reform(|event: Event| {
        let input = event.target_unchecked_into::<HtmlInputElement>();
        let found = glue::files_of(&input);
        input.set_value("");
        found
    });
    let count = dropped.borrow().len();
    let forget = move |_| {
        dropped.take();
        redraw.force_update();
    };
    let known = courses::all().into_iter().map(|(id, course)| (Some(id), course.title.clone()));
    let (choose, relink, relist) = (course.setter(), link.setter(), list.setter());
    html! {
        <section id="marking" class="menu authoring" popover="auto" aria-label="Mark answers" ondrop={move |event| _ = ondrop.emit(event)}>
            <h2>{"Mark answers"}</h2>
            <p class="faint">{"Each answer is judged again, here, against your own exercise. Nothing is uploaded."}</p>
            {select("Against", [(None, "A link of yours".into())].into_iter().chain(known), &*course, Callback::from(move |it| choose.set(it)))}
            if course.is_none() {
                <label class="field">
                    <span>{"Your link"}</span>
                    <input type="text" placeholder="Of an exercise, a lesson or a course" value={(*link).clone()}
                        oninput={move |event| relink.set(text_of(event))} />
                </label>
            }
            <label class="field">
                <span>{"Answers"}</span>
                <textarea class="code" rows="4" wrap="off" value={(*list).clone()} placeholder="A name and a link on each line, or drop files here"
                    oninput={move |event| relist.set(lines_of(event))} />
            </label>
            <div class="choices">
                <label class="button">{"Add lists or files of answers…"}<input type="file" multiple=true class="unseen" {onchange} /></label>
                if count > 0 {
                    <span>{format!("{} from files", counted(count, "student"))}</span>
                    <button class="quiet" onclick={forget}>{"Clear"}</button>
                }
                <span class="spacer" />
                <button class="primary" onclick={start}>{"Mark"}</button>
            </div>
            if let Some(problem) = &*problem { <p role="alert">{with_code(problem)}</p> }
            if let Some((_, batch)) = &*batch { {batch.table()} }
        </section>
    }
}
