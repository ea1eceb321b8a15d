//! From a rule to a pair of functions in IR, and back.

use super::change;
use super::writing::take_up;
use crate::checker::Died;
use crate::components::sentence_of;
use crate::pipeline::use_pipeline;
use crate::share::{is_embedded, use_navigation};
use crate::state::{Action, Job, Language, use_store};
use crate::tabs::background::use_background;
use unspool_core::ParseError;
use unspool_core::view::{PairAsRule, Request, RuleAsPair};
use yew::prelude::*;

type Then<A> = Box<dyn FnOnce(&A) -> Option<String>>;

/// A button that has a worker answer the request. `then` may give a remark, which becomes the page's notice.
#[hook]
fn use_asking_button<R>(label: &'static str, request: R, then: Then<R::Answer>) -> Html
where
    R: Request + PartialEq + 'static,
{
    let (is_asked, navigation) = (use_state(|| false), use_navigation());
    let asked = use_background(is_asked.then_some(request));
    let answer = asked.answer.filter(|_| *is_asked && asked.is_current);
    use_effect_with(answer.is_some(), {
        let is_asked = is_asked.setter();
        move |_| {
            let Some(answer) = answer else { return };
            is_asked.set(false);
            let remark = answer.as_ref().as_ref().map_or_else(|Died(why)| Some(why.clone()), then);
            remark.into_iter().for_each(|remark| navigation.say(remark));
        }
    });
    html! { <button disabled={*is_asked} onclick={move |_| is_asked.set(true)}>{label}</button> }
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub name: String,
    pub request: RuleAsPair,
}

#[component]
pub fn OpenAsPair(props: &Props) -> Html {
    let (navigation, file) = (use_navigation(), format!("{}.ll", props.name));
    let open = move |answer: &Result<String, String>| match answer {
        Ok(pair) => {
            navigation.begin(Action::Open(Box::new(Job::of_file(&file, pair))));
            Some("The pair is a draft of its own. The browser's Back button returns to your program.".into())
        }
        Err(why) => Some(format!("{}.", sentence_of(why))),
    };
    let button = use_asking_button("Open as IR", props.request.clone(), Box::new(open));
    // An embedded view keeps no drafts, so its program would be lost.
    if is_embedded() {
        html! {}
    } else {
        button
    }
}

#[component]
pub fn OpenAsRule() -> Html {
    let (store, run) = (use_store(), use_pipeline().run);
    let defines = |name: &str| run.as_ref().is_some_and(|run| run.summary.functions.iter().any(|it| it == name));
    let is_pair = store.job.language == Language::Ir && defines("src") && defines("tgt");
    let write = change(&store, |view, body: String| take_up(view, "from-pair", &body));
    let open = move |answer: &Result<Option<String>, ParseError>| match answer {
        Ok(Some(body)) => {
            write.emit(body.clone());
            None
        }
        Ok(None) => Some("The editor does not define both `@src` and `@tgt`.".into()),
        Err(ParseError { line, message, .. }) => Some(format!("Line {line}: {message}.")),
    };
    let ir = if is_pair { store.job.source.to_string() } else { String::new() };
    let button = use_asking_button("Open as a rule", PairAsRule { ir }, Box::new(open));
    html! {
        if is_pair {
            <div class="toolbar">
                <span class="faint">{"This program is a pair of functions, which is how LLVM's authors write a rewrite."}</span>
                <span class="spacer" />
                {button}
            </div>
        }
    }
}
