//! The judge of exercises. An answer becomes a list of [`Trial`]s; whoever runs the compiler hands each its IR.

mod admission;
mod conduct;
mod judge;
mod stretches;
#[cfg(test)]
mod tests;
mod tokens;
mod trials;

pub use conduct::described;
pub use judge::{Judge, Miss};
pub use stretches::{answers_in, with_answers};
pub use trials::{Trial, Trials};

use crate::link::{BEGIN_ANSWER, Claim, ClaimKind, END_ANSWER, Exercise};
use stretches::Stretches;

impl Exercise {
    /// Of variants, and of claims.
    pub const MAX_GOALS: usize = 20;

    /// What the author must mend before anyone can answer.
    pub fn validate(&self) -> Result<(), String> {
        let starter = Stretches::of(&self.starter);
        if !starter.is_well_marked() {
            return Err(format!("Put the lines to edit between the comments `{BEGIN_ANSWER}` and `{END_ANSWER}`."));
        }
        if self.variants.len().max(self.claims.len()) > Self::MAX_GOALS {
            return Err(format!("An exercise has at most {0} variants and {0} claims.", Self::MAX_GOALS));
        }
        for Claim { goal, kind, with, .. } in &self.claims {
            if *kind != ClaimKind::Safe && !starter.is_c() {
                return Err(format!("Outside C, a claim can only be of the kind `safe`: {goal}"));
            }
            if matches!(kind, ClaimKind::Agrees | ClaimKind::Possible) && with.trim().is_empty() {
                return Err(format!("This claim has no expression: {goal}"));
            }
        }
        let claims = self.claims.iter().filter(|claim| claim.kind != ClaimKind::Possible);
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
