//! The fields whose text is no value. While there is one, the options are not what the page shows.

use std::collections::BTreeMap;
use std::rc::Rc;
use yew::prelude::*;

/// What is wrong, by the field's label.
#[derive(Clone, Default, PartialEq)]
pub struct UnreadableFields(BTreeMap<String, String>);

impl UnreadableFields {
    pub fn first(&self) -> Option<String> {
        self.0.first_key_value().map(|(label, problem)| format!("{label}: {problem}"))
    }
}

impl Reducible for UnreadableFields {
    type Action = (String, Option<String>);

    fn reduce(mut self: Rc<Self>, (label, problem): Self::Action) -> Rc<Self> {
        let fields = &mut Rc::make_mut(&mut self).0;
        match problem {
            Some(problem) => fields.insert(label, problem),
            None => fields.remove(&label),
        };
        self
    }
}

/// Holds the verdict back for as long as the field is there and has a problem.
#[hook]
pub fn use_field_problem(label: &str, problem: Option<String>) {
    let fields = super::use_pipeline().fields;
    use_effect_with((label.to_owned(), problem), move |(label, problem)| {
        let label = label.clone();
        fields.dispatch((label.clone(), problem.clone()));
        move || fields.dispatch((label, None))
    });
}
