//! The text of standard input, from what the models took of it.

use super::machine::Machine;
use super::value::Value;
use crate::ir::Call;

#[derive(Default)]
pub(super) struct Stdin {
    pub text: Vec<u8>,
}

impl Machine<'_> {
    /// Each argument is a byte.
    pub fn typed(&mut self, _call: &Call, arguments: &[Value]) {
        self.stdin.text.extend(arguments.iter().flatten().map(|byte| byte.bits.low() as u8));
    }
}
