//! Reads and edits a `--rules` list one switch at a time, keeping it short.

use super::{Entry, Form};

#[derive(Clone, Copy)]
pub struct Switches<'l>(pub &'l str);

impl<'l> Switches<'l> {
    fn items(self) -> impl DoubleEndedIterator<Item = (&'l str, bool)> {
        let start = self.0.trim_start().starts_with('-').then_some("all");
        let items = start.into_iter().chain(self.0.split(',').map(str::trim));
        items.map(|item| item.strip_prefix('-').map_or((item, true), |name| (name, false)))
    }

    pub fn is_on(self, rule: &Entry) -> bool {
        let last = self.items().rfind(|(name, _)| ["all", "none", &rule.name, &rule.group].contains(name));
        rule.form == Form::Lowering || last.is_some_and(|(name, on)| on && name != "none")
    }

    /// The list without any mention of these rules or groups.
    pub fn without(self, names: &[&str]) -> String {
        let kept = self.items().filter(|(name, _)| !names.contains(name));
        let kept: Vec<String> = kept.map(|(name, on)| format!("{}{name}", if on { "" } else { "-" })).collect();
        match kept.first() {
            Some(first) if !first.starts_with('-') => kept.join(","),
            _ => ["none".into()].into_iter().chain(kept).collect::<Vec<_>>().join(","),
        }
    }

    /// The list with a rule or group switched. `members` are the rules that `name` stands for.
    pub fn with(self, name: &str, members: &[&Entry], on: bool) -> String {
        let names: Vec<&str> = members.iter().map(|rule| &*rule.name).chain([name]).collect();
        let list = self.without(&names);
        match members.iter().all(|rule| rule.form == Form::Lowering || Switches(&list).is_on(rule) == on) {
            true => list,
            false => format!("{list},{}{name}", if on { "" } else { "-" }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Catalogue;

    #[test]
    fn edited_lists_stay_short_and_mean_to_the_rewriter_what_the_switches_show() {
        let Catalogue { mut rules, listed } = Catalogue::built_in();
        let entries: Vec<Entry> = Catalogue::built_in().entries().collect();
        for (before, name, on, after) in [
            ("all", "add-zero", false, "all,-add-zero"),
            ("all,-add-zero", "add-zero", true, "all"),
            ("all,-add-zero", "sums", false, "all,-sums"),
            ("-sums", "add-zero", true, "all,-sums,add-zero"),
            ("all,-sums,add-zero", "sums", true, "all"),
            ("sums", "sums", false, "none"),
            ("sums,-mul-one", "sums", false, "none,-mul-one"),
            ("none", "select", true, "none,select"),
        ] {
            let members: Vec<&Entry> = entries.iter().filter(|rule| rule.name == name || rule.group == name).collect();
            assert_eq!(Switches(before).with(name, &members, on), after);
            for list in [before, after] {
                rules.switch(list).unwrap();
                assert!(entries.iter().zip(&listed).all(|(rule, &id)| Switches(list).is_on(rule) == rules.is_on(id)));
            }
        }
    }
}
