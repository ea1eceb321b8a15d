//! The three places where values are kept, and the part of each that belongs to one call.

use super::locals::Locals;
use super::memory::Memory;
use super::operands::{Operands, Registers};
use crate::encode::position::Position;

pub(super) struct Storage {
    pub operands: Operands,
    pub memory: Memory,
    pub locals: Locals,
}

/// What a caller had when its callee began.
pub(crate) struct SuspendedFrame {
    registers: Registers,
    locals: Locals,
    largest_touched: u64,
}

impl Storage {
    pub fn new(start: &Position) -> Self {
        Self { operands: Operands::new(start), memory: Memory::default(), locals: Locals::new(start.function) }
    }

    /// Puts a callee's registers and locals in the place of its caller's.
    pub fn suspend(&mut self, registers: Registers, locals: Locals) -> SuspendedFrame {
        SuspendedFrame {
            registers: self.operands.replace_registers(registers),
            locals: std::mem::replace(&mut self.locals, locals),
            largest_touched: self.memory.replace_largest_touched(0),
        }
    }

    pub fn resume(&mut self, caller: SuspendedFrame) {
        self.operands.replace_registers(caller.registers);
        self.locals = caller.locals;
        self.memory.replace_largest_touched(caller.largest_touched.max(self.memory.largest_touched()));
    }
}
