//! The files that a command is given, as the one text that is checked.

use crate::clang::{self, Compiled};
use crate::input::{Input, Language};
use crate::output::{self, Level, Place, Rendered};
use crate::watch::Watch;
use anyhow::{Result, anyhow, bail, ensure};
use std::path::Path;
use unspool_core::{Error, Options, is_header, join_files};

/// There is at least one.
pub struct Project(pub Vec<Input>);

impl Project {
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self> {
        ensure!(!paths.is_empty(), "name a file to check");
        let inputs: Vec<Input> = paths.iter().map(|path| Input::read(path.as_ref())).collect::<Result<_>>()?;
        let stands_alone = |it: &&Input| it.language != Language::C && !it.name.to_lowercase().ends_with(".ll");
        if let Some(input) = inputs.iter().find(stands_alone).filter(|_| inputs.len() > 1) {
            bail!("{} cannot be linked with other files: only C, C++ and files that end in .ll can", input.name);
        }
        Ok(Self(inputs))
    }

    pub fn first(&self) -> &Input {
        &self.0[0]
    }

    /// Gives `None` if time ran out.
    pub fn compile(&self, arguments: &clang::Arguments, options: &Options, watch: &Watch) -> Result<Option<Compiled>> {
        let (mut arguments, mut parts, mut warnings) = (arguments.clone(), Vec::new(), String::new());
        arguments.options.has_several_files = self.0.len() > 1;
        for input in &self.0 {
            parts.push(match input.language {
                Language::C if self.0.len() > 1 && is_header(&input.name) => String::new(),
                Language::C => {
                    let Some(compiled) = clang::compile(input, &arguments, options, watch)? else {
                        return Ok(None);
                    };
                    warnings += &compiled.warnings;
                    compiled.ir
                }
                Language::Ir | Language::Smt => input.text(),
            });
        }
        let ir = match parts.len() {
            1 => parts.remove(0),
            _ => join_files(self.0.iter().zip(&parts).map(|(input, ir)| (&*input.name, &**ir))),
        };
        Ok(Some(Compiled { ir, warnings }))
    }

    pub fn refusal(&self, error: Error) -> anyhow::Error {
        match error {
            Error::Parse(error) => match self.0.get(error.file.index()).unwrap_or(self.first()) {
                input if input.language == Language::C => {
                    anyhow!("cannot read the IR that clang made of {}, which `--emit ir` prints: {error}", input.name)
                }
                input => {
                    let place = Place::of_error(&input.name, &input.text(), &error);
                    Rendered(output::render(Level::ERROR, &error.message, &[(place, "")], &[])).into()
                }
            },
            Error::NoEntry { message, candidates } if !candidates.is_empty() => anyhow!("{message} (with --entry)"),
            error => error.into(),
        }
    }
}
