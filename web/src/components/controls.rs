//! Labelled form controls.

use super::with_code;
use crate::pipeline::use_field_problem;
use web_sys::{HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement};
use yew::prelude::*;

pub fn checkbox(label: impl Into<AttrValue>, checked: bool, on_change: Callback<bool>) -> Html {
    let onchange = on_change.reform(|event: Event| event.target_unchecked_into::<HtmlInputElement>().checked());
    html! { <label class="checkbox"><input type="checkbox" {checked} {onchange} />{label.into()}</label> }
}

/// A drop-down list.
pub fn select<T: Clone + PartialEq + 'static>(
    label: &'static str,
    choices: impl IntoIterator<Item = (T, impl Into<AttrValue>)>,
    current: &T,
    on_change: Callback<T>,
) -> Html {
    let (values, titles): (Vec<T>, Vec<AttrValue>) = choices.into_iter().map(|(v, title)| (v, title.into())).unzip();
    let chosen = values.iter().position(|value| value == current);
    html! { <Select {label} {titles} {chosen} on_change={on_change.reform(move |index: usize| values[index].clone())} /> }
}

#[derive(Properties, PartialEq)]
struct SelectProps {
    label: &'static str,
    titles: Vec<AttrValue>,
    chosen: Option<usize>,
    on_change: Callback<usize>,
}

#[component]
fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    // Once the user has chosen, a browser no longer heeds the `selected` attribute.
    use_effect({
        let (node, index) = (node.clone(), props.chosen.map_or(-1, |index| index as i32));
        move || node.cast::<HtmlSelectElement>().into_iter().for_each(|select| select.set_selected_index(index))
    });
    let onchange = props
        .on_change
        .reform(|event: Event| event.target_unchecked_into::<HtmlSelectElement>().selected_index() as usize);
    html! {
        <label class="field">
            <span>{props.label}</span>
            <select ref={node} aria-label={props.label} {onchange}>
                for title in &props.titles { <option>{title}</option> }
            </select>
        </label>
    }
}

/// A row of buttons, one of them pressed.
pub fn segmented<T: Copy + PartialEq + 'static>(
    label: &'static str,
    choices: &[(T, &'static str)],
    current: T,
    on_change: Callback<T>,
) -> Html {
    let button = |&(value, title): &(T, &'static str)| {
        let onclick = on_change.reform(move |_| value);
        html! { <button aria-pressed={(value == current).to_string()} {onclick}>{title}</button> }
    };
    html! { <div class="segmented" role="group" aria-label={label}>{for choices.iter().map(button)}</div> }
}

pub fn text_of(event: InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

pub fn lines_of(event: InputEvent) -> String {
    event.target_unchecked_into::<HtmlTextAreaElement>().value()
}

pub fn is_sure(question: &str) -> bool {
    gloo::utils::window().confirm_with_message(question) == Ok(true)
}

#[derive(Properties, PartialEq)]
pub struct ParsedFieldProps {
    pub label: AttrValue,
    /// As `read` would give it.
    pub value: String,
    /// Gives the one spelling of the value that a text stands for.
    pub read: Callback<String, Result<String, String>>,
    pub on_change: Callback<String>,
    #[prop_or_default]
    pub placeholder: AttrValue,
    #[prop_or_default]
    pub class: Classes,
}

/// A text field for a value. Text that does not parse is kept, and what is wrong with it replaces the verdict.
#[component]
pub fn ParsedField(props: &ParsedFieldProps) -> Html {
    // What was typed stands for as long as the value is the one that it led to.
    let typed = use_state(|| None::<(String, String)>);
    let standing = typed.as_ref().filter(|(_, value)| *value == props.value).map(|(text, _)| text.clone());
    let problem = standing.clone().and_then(|text| props.read.emit(text).err());
    let text = standing.unwrap_or_else(|| props.value.clone());
    let blank = text.trim().is_empty();
    use_field_problem(&props.label, problem.clone().map(|it| if blank { "the field is empty".into() } else { it }));
    let oninput = {
        let (typed, current) = (typed.setter(), props.value.clone());
        let (read, on_change) = (props.read.clone(), props.on_change.clone());
        move |event| {
            let text = text_of(event);
            let value = read.emit(text.clone()).unwrap_or_else(|_| current.clone());
            typed.set(Some((text, value.clone())));
            if value != current {
                on_change.emit(value);
            }
        }
    };
    html! {
        <span class={classes!("parsed", props.class.clone())}>
            <label class="field">
                <span>{&props.label}</span>
                <input
                    type="text" spellcheck="false" autocomplete="off" autocapitalize="off" value={text}
                    placeholder={&props.placeholder} aria-invalid={problem.is_some().to_string()} {oninput}
                />
            </label>
            if let Some(problem) = problem.filter(|_| !blank) { <span class="problem" role="alert">{with_code(&problem)}</span> }
        </span>
    }
}
