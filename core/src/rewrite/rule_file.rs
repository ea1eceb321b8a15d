//! A user's file of rules, whose names must not clash with any others.

use super::language::{Declaration, parse_rules};
use super::registry::RuleSet;
use crate::ir::ParseError;
use crate::source::with_plain_line_ends;

/// Of the user's rules that name no other.
pub const OWN_GROUP: &str = "own";
const MAX_RULES: usize = 500;

/// Reads rules that are to join `built_in`, so a `--rules` list must be able to tell all names apart.
pub(crate) fn parse_own_rules(text: &str, built_in: &RuleSet) -> Result<Vec<Declaration>, ParseError> {
    let text = &*with_plain_line_ends(text);
    let own = parse_rules(text, OWN_GROUP)?;
    for (place, Declaration { name, name_span, group, .. }) in own.iter().enumerate() {
        let built_in = || built_in.ids().map(|rule| built_in.definition(rule));
        let is_group =
            |name: &str| built_in().any(|rule| rule.group() == name) || own.iter().any(|rule| rule.group == name);
        let is_reserved = |name: &str| ["all", "none"].contains(&name);
        let message = if place == MAX_RULES {
            format!("there can be at most {MAX_RULES} rules of your own")
        } else if own[..place].iter().any(|earlier| earlier.name == *name) {
            format!("there is already a rule `{name}` above")
        } else if built_in().any(|rule| rule.name() == name) {
            format!("`{name}` is the name of a built-in rule; choose another")
        } else if is_reserved(name) || is_group(name) {
            format!("`{name}` is the name of a group; choose another")
        } else if is_reserved(group) || built_in().any(|rule| rule.name() == group) {
            format!("this rule's group cannot be called `{group}`: the name is taken")
        } else {
            continue;
        };
        return Err(ParseError::new(text, name_span.clone(), message));
    }
    Ok(own)
}
