//! The rules by group, with their switches and how often each fired.

use super::{Bench, change};
use crate::components::controls::{checkbox, text_of};
use crate::components::{empty, with_code};
use crate::pipeline::use_answer;
use crate::state::{Store, configure, use_store};
use crate::words::{counted, grouped};
use unspool_core::rules::{Entry, Form, Switches};
use unspool_core::view::{LogFilter, RuleCounts};
use web_sys::HtmlInputElement;
use yew::prelude::*;

pub fn rule_text(rule: &Entry) -> Html {
    html! {
        <div class="rule-text">
            <code>{&rule.text}</code>
            <p>{with_code(&rule.why)}{" "}<span class="faint sources">{rule.source_list()}</span></p>
        </div>
    }
}

fn matches(rule: &Entry, search: &str) -> bool {
    let sources = rule.sources.iter().map(|source| &source.label);
    let texts = [&rule.name, &rule.group, &rule.text, &rule.why].into_iter().chain(sources);
    let all = texts.map(|text| text.to_lowercase()).collect::<Vec<_>>().join(" ");
    search.to_lowercase().split_whitespace().all(|word| all.contains(word))
}

#[derive(Properties, PartialEq)]
struct SwitchProps {
    name: AttrValue,
    /// `None` if some of its rules are on and some off.
    on: Option<bool>,
    on_change: Callback<Event>,
}

#[component]
fn Switch(SwitchProps { name, on, on_change }: &SwitchProps) -> Html {
    let node = use_node_ref();
    // No attribute says that a box is partly ticked, and each click takes it back.
    use_effect({
        let (node, partly) = (node.clone(), on.is_none());
        move || node.cast::<HtmlInputElement>().into_iter().for_each(|input| input.set_indeterminate(partly))
    });
    html! {
        <label class="checkbox">
            <input ref={node} type="checkbox" checked={*on == Some(true)} onchange={on_change} />{name}
        </label>
    }
}

/// The box of a rule or a group. A click switches all that it stands for on, unless they all are.
fn switch(store: &Store, name: &str, members: &[&Entry]) -> Html {
    let switches = Switches(&store.job.options.rules);
    if members.iter().all(|rule| rule.form == Form::Lowering) {
        return html! { <span class="fixed" title="The solver needs this, so it has no switch">{name}</span> };
    }
    let all_are = |on| members.iter().all(|rule| rule.form == Form::Lowering || switches.is_on(rule) == on);
    let on = [true, false].into_iter().find(|&on| all_are(on));
    let list = switches.with(name, members, on != Some(true));
    let on_change = configure(store, move |job, _| job.options.rules = list.clone());
    html! { <Switch name={name.to_owned()} {on} {on_change} /> }
}

#[component]
pub fn Catalogue() -> Html {
    let store = use_store();
    // A rule stays listed when switching others leaves it idle, so that the list holds still under the pointer.
    let seen = use_mut_ref(Vec::<String>::new);
    let source = use_mut_ref(|| store.job.source.clone());
    if source.replace(store.job.source.clone()) != store.job.source {
        seen.take();
    }
    let Some(counts) = use_answer(Some(RuleCounts)) else { return html! {} };
    let (view, switches) = (&store.views.rewrites, Switches(&store.job.options.rules));
    let mut seen = seen.borrow_mut();
    for (rule, count) in counts.iter() {
        if (*count > 0 || !switches.is_on(rule)) && !seen.contains(&rule.name) {
            seen.push(rule.name.clone());
        }
    }
    let is_listed = |rule: &Entry| match view.search.trim() {
        "" => view.idle_rules || seen.contains(&rule.name),
        search => matches(rule, search),
    };
    let show_firings = change(&store, |view, name| {
        view.bench = Bench::Steps;
        view.go_to(LogFilter { kind: None, rule: Some(name) }, 0);
    });
    let row = |(rule, count): &(Entry, u64)| {
        let name = rule.name.clone();
        html! {
            <tr key={&*rule.name}>
                <th scope="row">{switch(&store, &rule.name, &[rule])}</th>
                <td>{rule_text(rule)}</td>
                <td class="count">
                    if *count > 0 && rule.form == Form::Pass {
                        {format!("settled {}", counted(*count as usize, "question"))}
                    } else if *count > 0 {
                        <button class="link" title="Step through these firings" onclick={show_firings.reform(move |_| name.clone())}>
                            {format!("fired {}×", grouped(*count as usize))}
                        </button>
                    }
                </td>
            </tr>
        }
    };
    let group = |group: &[(Entry, u64)]| {
        let (name, members) = (&group[0].0.group, Vec::from_iter(group.iter().map(|(rule, _)| rule)));
        let rows: Vec<Html> = group.iter().filter(|(rule, _)| is_listed(rule)).map(row).collect();
        let on = members.iter().filter(|rule| switches.is_on(rule)).count();
        let state = match members[0].form {
            Form::Lowering => format!("{}, always on", counted(members.len(), "lowering")),
            _ => format!("{on} of {} on", counted(members.len(), "rule")),
        };
        (!rows.is_empty()).then(|| {
            html! {
                <tbody key={&**name}>
                    <tr class="group">
                        <th scope="rowgroup">{switch(&store, name, &members)}</th>
                        <td class="faint" colspan="2">{state}</td>
                    </tr>
                    <>{for rows}</>
                </tbody>
            }
        })
    };
    let groups: Vec<Html> = counts.chunk_by(|rule, next| rule.0.group == next.0.group).filter_map(group).collect();
    let set_all = |label: &str, list: &'static str| {
        let onclick = configure(&store, move |job, _| job.options.rules = list.into());
        html! { <button disabled={switches.0 == list} {onclick}>{label}</button> }
    };
    html! {
        <>
            <div class="toolbar">
                <input
                    type="text" aria-label="Search the rules" placeholder="Search, as in “select” or “A.8h”" size="26"
                    value={view.search.clone()} oninput={change(&store, |view, text| view.search = text).reform(text_of)}
                />
                {checkbox("Also those that did not fire", view.idle_rules, change(&store, |view, on| view.idle_rules = on))}
                <span class="spacer" />
                {set_all("All on", "all")}
                {set_all("All off", "none")}
            </div>
            if groups.is_empty() {
                {empty(if view.search.trim().is_empty() { "No rule fired." } else { "No rule has all these words." })}
            } else {
                <div class="pane scrolls"><table class="facts catalogue" aria-label="Rules">{for groups}</table></div>
            }
        </>
    }
}
