//! A field that sets the options from a command line for CBMC.

use super::{sentence_of, with_code};
use crate::state::{Action, Job, use_store};
use unspool_core::cbmc::Command;
use web_sys::HtmlInputElement;
use yew::prelude::*;

fn read(line: &str) -> Result<Command, String> {
    let words = shlex::split(line.trim().trim_start_matches('$')).ok_or("a quotation mark is not closed")?;
    let is_program =
        |word: &&String| ["cbmc", "unspool", ""].contains(&word.rsplit('/').next().unwrap_or_default().trim());
    Command::read(&words[words.iter().take_while(is_program).count()..])
}

/// The rules are the user's work, and none of CBMC's business.
fn apply(job: &mut Job, Command { compile, mut options, .. }: Command) {
    let own = std::mem::take(&mut job.options);
    (options.rules, options.own_rules, options.force_rules) = (own.rules, own.own_rules, own.force_rules);
    (options.trace, options.target) = Default::default();
    (job.compile, job.options) = (compile, options);
}

#[component]
pub fn CbmcCommand() -> Html {
    let (store, outcome) = (use_store(), use_state(|| None::<Result<Command, String>>));
    let onchange = {
        let (store, outcome) = (store.dispatcher(), outcome.setter());
        move |event: Event| {
            let line = event.target_unchecked_into::<HtmlInputElement>().value();
            let command = (!line.trim().is_empty()).then(|| read(&line));
            if let Some(Ok(command)) = command.clone() {
                store.dispatch(Action::Configure(Box::new(|job| apply(job, command))));
            }
            outcome.set(command);
        }
    };
    let absent =
        |file: &&String| !store.job.all_files().iter().any(|it| it.name.rsplit('/').next() == file.rsplit('/').next());
    html! {
        <div class="cbmc">
            <label>
                <span>{"From a CBMC command"}</span>
                <input type="text" spellcheck="false" autocomplete="off" placeholder="cbmc main.c --unwind 5, then Enter" {onchange} />
            </label>
            if let Some(Err(problem)) = &*outcome { <p class="problem" role="alert">{with_code(&sentence_of(problem))}</p> }
            if let Some(Ok(command)) = &*outcome {
                <ul aria-label="Translation">
                    <li>{"The options are now CBMC's defaults, and then:"}</li>
                    for (given, meaning) in &command.translations { <li><code>{given}</code>{" "}{with_code(meaning)}</li> }
                    for file in command.files.iter().filter(absent) { <li><code>{file}</code>{" is not here; the files in the editor are checked"}</li> }
                </ul>
            }
        </div>
    }
}
