//! The judge of exercises. An answer becomes a list of [`Trial`]s; whoever runs the compiler hands each its IR.

mod admission;
mod answer;
mod conduct;
mod judge;
mod stretches;
#[cfg(test)]
mod tests;
mod tokens;
mod trials;

pub use answer::Answer;
pub use conduct::described;
pub use judge::{Judge, Miss};
pub use stretches::answers_in;
pub use trials::{Trial, Trials};

use crate::link::{Asks, BEGIN_ANSWER, Claim, ClaimKind, END_ANSWER, Exercise};
use stretches::Stretches;

impl Exercise {
    /// Of variants, and of claims.
    pub const MAX_GOALS: usize = 20;

    fn stretches(&self) -> Stretches {
        Stretches::of_files(&self.starter, &self.files)
    }

    /// What the author must mend before anyone can answer.
    pub fn validate(&self) -> Result<(), String> {
        let starter = self.stretches();
        if !self.asks.has_markers() && (starter.0.len() > 1 || !self.variants.is_empty()) {
            return Err("An exercise that asks for a run or a rule has no lines to edit, and no variants.".into());
        }
        if self.asks.has_markers() && !starter.is_well_marked() {
            return Err(format!("Put the lines to edit between the comments `{BEGIN_ANSWER}` and `{END_ANSWER}`."));
        }
        if self.variants.len().max(self.claims.len()) > Self::MAX_GOALS {
            return Err(format!("An exercise has at most {0} variants and {0} claims.", Self::MAX_GOALS));
        }
        for Claim { goal, kind, with, .. } in &self.claims {
            let only = match self.asks {
                Asks::Run => Some(("For a run", ClaimKind::Fails, "fails")),
                Asks::Rule => Some(("For a rule", ClaimKind::Safe, "safe")),
                _ if !starter.is_c() => Some(("Outside C", ClaimKind::Safe, "safe")),
                _ => None,
            };
            match only {
                Some((case, only, name)) if only != *kind => {
                    return Err(format!("{case}, a claim can only be of the kind `{name}`: {goal}"));
                }
                None if *kind == ClaimKind::Fails => {
                    return Err(format!("This claim needs a run to be asked for: {goal}"));
                }
                _ => {}
            }
            if matches!(kind, ClaimKind::Agrees | ClaimKind::Possible) && with.trim().is_empty() {
                return Err(format!("This claim has no expression: {goal}"));
            }
        }
        let claims = self.claims.iter().filter(|claim| claim.kind.replaces());
        let variants = self.variants.iter().map(|variant| ("variant", &variant.find));
        for (owner, find) in claims.map(|claim| ("claim", &claim.find)).chain(variants) {
            let count: usize = starter.locked().map(|text| text.matches(find.as_str()).count()).sum();
            if find.is_empty() || count != 1 {
                return Err(format!("The text that a {owner} replaces must occur once in the locked lines: `{find}`."));
            }
        }
        Ok(())
    }
}
