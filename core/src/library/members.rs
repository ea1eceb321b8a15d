//! Holds a string function to the member array, or the row, that a call gives it.

use super::linker::{Edit, Linker};
use super::pointees::{self, MemberArray};
use crate::ir::{Call, InstructionId, Operand};

/// For a function that stands in for one call, and whose parameters are that call's arguments.
#[derive(Default)]
pub(super) struct Rooms {
    /// The positions of the arguments for which `%roomN` is the number of bytes left in a member array.
    known: Vec<usize>,
    /// To follow the other parameters: the offsets that the call also passes.
    pub parameters: String,
    /// To begin the body.
    pub text: String,
}

impl Rooms {
    /// The register that holds it, if the argument points into a member array.
    pub fn of(&self, position: usize) -> Option<String> {
        self.known.contains(&position).then(|| format!("%room{position}"))
    }

    /// What to run before a model whose arguments are `%argumentN`, and what after it has given `%value`.
    pub fn guards(&self, model: &str) -> (String, String) {
        let (mut before, mut after) = (String::new(), String::new());
        let limit = match model {
            "strnlen" | "strndup" => "%argument1",
            "strncpy" | "strncat" | "strncmp" | "strncasecmp" => "%argument2",
            _ => "-1",
        };
        for &position in &self.known {
            let (text, room) = (format!("ptr %argument{position}"), format!("$size %room{position}"));
            before += &match (model, position) {
                ("strcpy" | "stpcpy", 0) => format!("  call void @member.copy({room}, $size -1, ptr %argument1)\n"),
                ("strncpy", 0) => format!("  call void @member.write({room}, $size {limit})\n"),
                ("strcat" | "strncat", 0) => {
                    format!("  call void @member.append({text}, {room}, $size {limit}, ptr %argument1)\n")
                }
                ("strcmp" | "strncmp", _) => {
                    format!(
                        "  call void @member.compare({text}, {room}, $size {limit}, ptr %argument{})\n",
                        1 - position
                    )
                }
                ("fgets" | "gets", 0) => {
                    let size = if model == "gets" { "-1" } else { "%argument1" };
                    after = format!(
                        "  %size = call $size @print.limit($int {size})
  call void @member.filled(ptr %value, {room}, $size %size)\n"
                    );
                    continue;
                }
                _ => format!("  call void @member.read({text}, {room}, $size {limit})\n"),
            };
        }
        (before, after)
    }
}

/// How many of a model's first parameters may be strings.
pub(super) fn strings_of(model: &str) -> usize {
    match model {
        "puts" | "fputs" | "perror" | "fgets" | "gets" => 1,
        // A number may end before its string does.
        "strtol" | "strtoul" | "strtoll" | "strtoull" => 0,
        _ if model.starts_with("str") || model == "stpcpy" => 2,
        _ => 0,
    }
}

impl Linker<'_> {
    /// For the arguments at these positions. Offsets are passed after the first `kept` arguments, in place of the rest.
    pub(super) fn rooms(&mut self, id: InstructionId, call: &Call, positions: &[usize], kept: usize) -> Rooms {
        let (module, mut rooms) = (self.module, Rooms::default());
        let function = module.instructions[id].function;
        let mut passed: Vec<Operand> = call.arguments.iter().take(kept).map(|&(value, _)| value).collect();
        for &position in positions {
            let Some(MemberArray { length, offsets }) = passed
                .get(position)
                .and_then(|&pointer| pointees::member_array(module, function, pointer))
                .filter(|_| self.shows_source_types)
            else {
                continue;
            };
            let mut sum = String::from("0");
            for offset in offsets {
                let (ty, index) = (module.types.spell(module.type_of(function, offset)), passed.len());
                passed.push(offset);
                rooms.parameters += &format!(", {ty} %offset{index}");
                rooms.text += &format!(
                    "  %wide{index} = {} {ty} %offset{index} to i64\n  %sum{index} = add i64 {sum}, %wide{index}\n",
                    if ty == "i64" {
                        "bitcast"
                    } else if ty.len() > 3 {
                        "trunc"
                    } else {
                        "sext"
                    }
                );
                sum = format!("%sum{index}");
            }
            rooms.text += &format!("  %room{position} = call $size @member.room(i64 {length}, i64 {sum})\n");
            rooms.known.push(position);
        }
        if !rooms.parameters.is_empty() {
            self.edit(id, Edit::Arguments(passed));
        }
        rooms
    }
}
