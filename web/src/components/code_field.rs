//! A small editor beside the program's, which underlines an error.

use super::editor::Problem;
use crate::glue::{self, Editor};
use serde::Deserialize;
use std::rc::Rc;
use unspool_core::ParseError;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

/// The one event of the editor's that matters here.
#[derive(Deserialize)]
struct Edit {
    edit: String,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: &'static str,
    #[prop_or("rules")]
    pub language: &'static str,
    pub text: String,
    /// In this very text.
    pub error: Option<ParseError>,
    /// The first one given is kept.
    pub on_edit: Callback<String>,
}

#[component]
pub fn CodeField(props: &Props) -> Html {
    let element = use_node_ref();
    let editor = use_mut_ref(|| None::<Rc<Editor>>);
    use_effect_with((), {
        let (element, editor, label, on_edit) = (element.clone(), editor.clone(), props.label, props.on_edit.clone());
        let language = props.language;
        move |()| {
            let on_event = Closure::<dyn Fn(String)>::new(move |event: String| {
                serde_json::from_str(&event).into_iter().for_each(|Edit { edit }| on_edit.emit(edit));
            });
            let made = Rc::new(Editor::new(&element.cast().expect("it is drawn"), &on_event.into_js_value(), label));
            made.set_language(language);
            editor.replace(Some(made.clone()));
            move || made.destroy()
        }
    });
    use_effect_with((props.text.clone(), props.error.clone()), move |(text, error)| {
        let Some(editor) = editor.borrow().clone() else { return };
        editor.set_text(text);
        editor.set_problems(&glue::json(&Vec::from_iter(error.iter().map(|error| Problem::in_text(text, error)))));
    });
    html! {
        <>
            <div class="code-field" ref={element} />
            if let Some(ParseError { line, column, message, .. }) = &props.error {
                <p class="code-error" role="alert">
                    {super::with_code(&format!("Line {line}, column {column}: {message}."))}
                </p>
            }
        </>
    }
}
