//! The user's rules that take part in the check.

use super::catalogue::rule_text;
use crate::pipeline::use_answer;
use crate::state::{Store, configure, use_store};
use crate::words::counted;
use unspool_core::Options;
use unspool_core::rules::{Entry, OWN_GROUP, Switches};
use unspool_core::view::RuleCounts;
use yew::prelude::*;

/// The options hold the rules that are in use one to a line.
fn name_in(line: &str) -> Option<&str> {
    Some(line.strip_prefix("rule ")?.split_once(':')?.0)
}

fn remove(options: &mut Options, name: &str) {
    options.own_rules = options.own_rules.split_inclusive('\n').filter(|line| name_in(line) != Some(name)).collect();
    options.force_rules.retain(|forced| forced != name);
    let gone = [name, if options.own_rules.is_empty() { OWN_GROUP } else { name }];
    options.rules = Switches(&options.rules).without(&gone);
}

pub fn without_own_rules(options: &Options) -> Options {
    let mut rest = options.clone();
    options.own_rules.lines().filter_map(name_in).for_each(|name| remove(&mut rest, name));
    rest.own_rules.clear();
    rest
}

fn put_to_use(options: &mut Options, rule: &Entry, forced: bool) {
    remove(options, &rule.name);
    options.own_rules += &rule.declaration();
    options.force_rules.extend(forced.then(|| rule.name.clone()));
    options.rules =
        Switches(&options.rules).with(&rule.name, &[&Entry { group: OWN_GROUP.into(), ..rule.clone() }], true);
}

/// Puts the rule to use, unless it is.
pub fn use_button(store: &Store, label: &'static str, rule: &Entry, forced: bool) -> Html {
    let (in_use, rule) = (store.job.options.own_rules.contains(&rule.declaration()), rule.clone());
    let onclick = configure(store, move |job, _| put_to_use(&mut job.options, &rule, forced));
    html! { <button disabled={in_use} {onclick}>{if in_use { "In use" } else { label }}</button> }
}

#[component]
pub fn InUse() -> Html {
    let (store, counts) = (use_store(), use_answer(Some(RuleCounts)));
    let options = &store.job.options;
    let row = |name: &str| {
        let known = counts.iter().flat_map(|counts| counts.iter()).find(|(rule, _)| rule.name == name);
        let forced = options.force_rules.iter().any(|forced| forced == name);
        let kept = name.to_owned();
        html! {
            <tr>
                <th scope="row"><code>{name}</code>if forced { <b class="forced">{" forced"}</b> }</th>
                <td>{for known.map(|(rule, _)| rule_text(rule))}</td>
                <td class="count">{for known.map(|(_, count)| format!("fired {}", counted(*count as usize, "time")))}</td>
                <td class="count">
                    <button onclick={configure(&store, move |job, _| remove(&mut job.options, &kept))}>{"Remove"}</button>
                </td>
            </tr>
        }
    };
    html! {
        if !options.own_rules.is_empty() {
            <table class="facts in-use">
                <caption>{"Your rules in this check"}</caption>
                {for options.own_rules.lines().filter_map(name_in).map(row)}
            </table>
        }
    }
}
