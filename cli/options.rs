//! The flags that `check` and `link` share.

use crate::rules::RuleFile;
use anyhow::Result;
use unspool_core::{Options, Target};

#[derive(clap::Args)]
#[group(skip)]
pub struct CheckOptions {
    #[command(flatten)]
    options: Options,

    /// Let every allocation return null, as it may by default: undoes an earlier --malloc-succeeds
    #[arg(long, overrides_with = "malloc_succeeds")]
    malloc_may_fail: bool,

    #[command(flatten)]
    rule_file: RuleFile,
}

impl CheckOptions {
    pub fn read(mut self, target: Target) -> Result<Options> {
        self.options.target = target;
        self.rule_file.add_to(self.options)
    }
}
