//! Takes the sanitizer's checks out of unoptimised IR again, wherever an instruction can stand for them.
//!
//! Without the sanitizer, clang folds `INT_MAX + 1` or `1 / 0` away even at -O0, and leaves a signed `<<` unmarked. With
//! it, each operation takes several blocks. So C is compiled with it, and then a checked sum becomes `add nsw`, a checked
//! left shift `shl nuw nsw`, and the test before a division, shift or conversion goes, since the checker makes that test
//! itself. A check on constants that fails stays, and so does any shape that is not known here: that is always right.

use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

const HANDLER: &str = "@__ubsan_handle_";
const INSERTED: &str = ", !nosanitize ";

pub(super) fn simplify(module: &str) -> String {
    let mut text = String::with_capacity(module.len());
    let mut lines = module.lines();
    while let Some(line) = lines.next() {
        text.extend([line, "\n"]);
        if line.starts_with("define ") && line.ends_with('{') {
            let body: Vec<&str> = lines.by_ref().take_while(|&line| line != "}").collect();
            if body.iter().any(|line| line.contains(HANDLER)) {
                Function::new(line, &body).simplify(&mut text);
            } else {
                text.extend(body.iter().flat_map(|&line| [line, "\n"]));
            }
            text += "}\n";
        }
    }
    without_unused_declarations(&text)
}

struct Block<'a> {
    /// The label and the comment after it.
    heading: &'a str,
    lines: Vec<Cow<'a, str>>,
}

impl<'a> Block<'a> {
    fn label(&self) -> &'a str {
        self.heading.split(':').next().unwrap_or_default()
    }

    /// The condition and targets of a branch that the sanitizer inserted.
    fn test(&self) -> Option<[&str; 3]> {
        let branch = self.lines.last().filter(|line| line.contains(INSERTED))?.strip_prefix("  br i1 ")?;
        let (condition, targets) = branch.split_once(", label %")?;
        let (then, rest) = targets.split_once(", label %")?;
        Some([condition, then, rest.split(',').next()?])
    }
}

struct Function<'a> {
    blocks: Vec<Block<'a>>,
    names: FxHashSet<&'a str>,
    /// For a block that is gone, the one that took its instructions.
    merged: FxHashMap<&'a str, &'a str>,
    renamed: FxHashMap<String, String>,
    last_suffix: usize,
}

impl<'a> Function<'a> {
    fn new(header: &'a str, body: &[&'a str]) -> Self {
        let mut blocks: Vec<Block> = Vec::new();
        let mut names: FxHashSet<&str> = locals(header).map(|(_, name)| name).collect();
        for &line in body.iter().filter(|line| !line.is_empty()) {
            match blocks.last_mut() {
                Some(block) if line.starts_with(' ') => block.lines.push(line.into()),
                None if line.starts_with(' ') => blocks.push(Block { heading: "", lines: vec![line.into()] }),
                _ => blocks.push(Block { heading: line, lines: Vec::new() }),
            }
            names.extend(defined(line).or(blocks.last().map(Block::label)));
        }
        Self { blocks, names, merged: FxHashMap::default(), renamed: FxHashMap::default(), last_suffix: 0 }
    }

    fn simplify(mut self, text: &mut String) {
        let first_number = self.numbered().next().map_or(0, |(_, number)| number);
        self.remove_checks();
        self.remove_unused_tests();
        // LLVM wants no gaps between numbers.
        let numbers: Vec<_> =
            self.numbered().zip(first_number..).map(|((old, _), new)| (old.into(), new.to_string())).collect();
        self.renamed.extend(numbers);

        let renamed = |name| {
            let name = self.merged.get(name).copied().unwrap_or(name);
            self.renamed.get(name).map_or(name, String::as_str)
        };
        for (index, block) in self.blocks.iter().enumerate() {
            text.extend([if index == 0 { "" } else { "\n" }, renamed(block.label())]);
            for line in
                [&block.heading[block.label().len()..]].into_iter().chain(block.lines.iter().map(|line| &**line))
            {
                let mut copied = 0;
                for (at, name) in locals(line) {
                    text.extend([&line[copied..at], renamed(name)]);
                    copied = at + name.len();
                }
                text.extend([&line[copied..], "\n"]);
            }
        }
    }

    /// Clang prints the blocks of a check one after another, from the test to where the program goes on.
    fn remove_checks(&mut self) {
        let mut blocks = std::mem::take(&mut self.blocks);
        let mut taken = vec![false; blocks.len()];
        let (mut current, mut next) = (0, 1);
        while next < blocks.len() {
            let (before, after) = blocks.split_at_mut(next);
            let block = &mut before[current];
            let Some(count) = self.remove_check(block, after).or_else(|| remove_shift_check(block, after)) else {
                (current, next) = (next, next + 1);
                continue;
            };
            let rest = &mut after[count - 1];
            block.lines.pop();
            block.lines.append(&mut rest.lines);
            self.merged.insert(rest.label(), block.label());
            taken[next..next + count].fill(true);
            next += count;
        }
        self.blocks = blocks.into_iter().zip(taken).filter(|(_, taken)| !taken).map(|(block, _)| block).collect();
    }

    /// Returns how many of the following blocks can go; the last of them continues `block`.
    fn remove_check(&mut self, block: &mut Block<'a>, after: &[Block<'a>]) -> Option<usize> {
        let (condition, handler, count) = check(block, after)?;
        let is_computed = condition.starts_with('%');
        let removable = match handler {
            _ if condition == "true" => true,
            "add_overflow_minimal" | "sub_overflow_minimal" | "mul_overflow_minimal" | "negate_overflow_minimal" => {
                self.restore_arithmetic(block).is_some()
            }
            "divrem_overflow_minimal" | "divrem_overflow_minimal_abort" | "float_cast_overflow_minimal" => is_computed,
            "shift_out_of_bounds_minimal_abort" => is_computed && !narrows_distance(block),
            _ => false,
        };
        removable.then_some(count)
    }

    /// The block ends: a call of the intrinsic, its value, its flag, the flag negated, the branch.
    fn restore_arithmetic(&mut self, block: &mut Block<'a>) -> Option<()> {
        let [.., call, value, _, _, _] = &mut block.lines[..] else { return None };
        let (operator, rest) = call.split_once("@llvm.s")?.1.split_once(".with.overflow.")?;
        let (operands, attachments) = rest.split_once('(')?.1.rsplit_once(')')?;
        let (ty, operands) = operands.split_once(' ')?;
        // A constant expression has commas and types of its own.
        let (left, right) = operands.split_once(&format!(", {ty} ")).filter(|_| !operands.contains('('))?;
        let old_name = defined(value).filter(|_| value.contains("extractvalue") && value.contains(", 0, !"))?;
        let place = attachments.split(", ").find(|attachment| attachment.starts_with("!dbg "))?;

        let name = self.fresh_name(operator);
        self.renamed.insert(old_name.into(), name.clone());
        *value = format!("  %{name} = {operator} nsw {ty} {left}, {right}, {place}").into();
        Some(())
    }

    fn fresh_name(&mut self, stem: &str) -> String {
        loop {
            let name = if self.last_suffix == 0 { stem.into() } else { format!("{stem}{}", self.last_suffix) };
            self.last_suffix += 1;
            if !self.names.contains(&*name) {
                return name;
            }
        }
    }

    /// Backwards, since the sanitizer computes a value before it uses it.
    fn remove_unused_tests(&mut self) {
        let mut used: FxHashSet<String> = FxHashSet::default();
        let own = self.blocks.iter().flat_map(|block| &block.lines).filter(|line| line.contains(" = phi "));
        used.extend(own.flat_map(|line| locals(line).skip(1).map(|(_, name)| name.into())));
        for block in self.blocks.iter_mut().rev() {
            block.lines.reverse();
            block.lines.retain(|line| {
                let is_unused = defined(line).is_some_and(|name| line.contains(INSERTED) && !used.contains(name));
                used.extend(locals(line).filter(|_| !is_unused).map(|(_, name)| name.into()));
                !is_unused
            });
            block.lines.reverse();
        }
    }

    /// The blocks and values that have a number for a name, in order.
    fn numbered(&self) -> impl Iterator<Item = (&str, usize)> {
        let names = self
            .blocks
            .iter()
            .flat_map(|block| [block.label()].into_iter().chain(block.lines.iter().filter_map(|line| defined(line))));
        names.filter_map(|name| Some((name, name.parse().ok()?)))
    }
}

/// If the block ends in a check: its condition, its last handler, and the number of blocks up to where the program goes on.
fn check<'b>(block: &'b Block, after: &'b [Block]) -> Option<(&'b str, &'b str, usize)> {
    let [condition, passed, failed] = block.test()?;
    let first = after.first().filter(|first| first.label() == failed && failed.starts_with("handler."))?;
    // A check of two things goes on to choose between a handler that ends the run and one that returns.
    let count = if first.test().is_some() { 4 } else { 2 };
    let name = after.get(count - 2)?.lines.first()?.split_once(HANDLER)?.1.split('(').next()?;
    (after.get(count - 1)?.label() == passed).then_some((condition, name, count))
}

/// Whether the distance of the shift being checked is cut to the width of the value, which may hide that it is too long.
fn narrows_distance(block: &Block) -> bool {
    let last_own = block.lines.iter().rfind(|line| !line.contains(INSERTED));
    last_own.is_some_and(|line| line.starts_with("  %sh_prom") && line.contains(" = trunc "))
}

/// A signed left shift: a diamond that looks at the value if the distance is valid, and then a check.
fn remove_shift_check(block: &Block, after: &mut [Block]) -> Option<usize> {
    let ([valid, then, otherwise], [inner, join, ..]) = (block.test()?, &*after) else { return None };
    let phi = join.lines.first().filter(|line| line.contains(" = phi i1 [ true, "))?;
    let (_, handler, count) = check(join, &after[2..])?;
    let is_shift = then == inner.label() && otherwise == join.label() && handler == "shift_out_of_bounds_minimal";
    if !is_shift || valid == "false" || valid != "true" && narrows_distance(block) {
        return None;
    }
    // A shift of constants has been folded, and leaves no instruction to mark.
    if !valid.starts_with('%') && !phi.contains("], [ %") {
        return (valid == "true" && phi.contains("], [ true, ")).then_some(count + 2);
    }
    let shift = after[count + 1].lines.first_mut()?;
    let (name, operands) = shift.split_once(" = shl ")?;
    *shift = format!("{name} = shl nuw nsw {operands}").into();
    Some(count + 2)
}

/// The local that an instruction defines.
fn defined(line: &str) -> Option<&str> {
    Some(line.strip_prefix("  %")?.split_once(" = ")?.0)
}

/// The names after `%` outside quotes, and where each starts.
fn locals(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut quoted = false;
    line.match_indices(['%', '"']).filter_map(move |(at, sign)| {
        quoted ^= sign == "\"";
        let name = line[at + 1..].split(ends_name).next().filter(|_| sign == "%" && !quoted)?;
        Some((at + 1, name))
    })
}

fn globals(line: &str) -> impl Iterator<Item = &str> {
    line.split('@').skip(1).filter_map(|rest| rest.split(ends_name).next())
}

fn ends_name(letter: char) -> bool {
    !letter.is_ascii_alphanumeric() && !"_.$-".contains(letter)
}

/// Drops the handlers and intrinsics that nothing calls any more, and the tables that the handlers never read.
fn without_unused_declarations(module: &str) -> String {
    let is_numbered =
        |line: &&str| line.strip_prefix('@').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_type_table = |line: &str| line.contains(" = private unnamed_addr constant { i16, i16, [");
    let tables_can_go = module.lines().filter(is_numbered).all(is_type_table);
    let is_from_sanitizer = |line: &str| {
        line.starts_with("declare ") && (line.contains(HANDLER) || line.contains(".with.overflow."))
            || line.starts_with("@.src") && line.contains(" = private unnamed_addr constant ")
            || tables_can_go && is_numbered(&line)
    };
    let others = module.lines().filter(|line| !is_from_sanitizer(line));
    let used: FxHashSet<&str> = others.flat_map(globals).collect();

    let mut kept: Vec<&str> = Vec::new();
    for line in module.lines() {
        if is_from_sanitizer(line) && globals(line).all(|name| !used.contains(name)) {
            kept.pop_if(|last| last.starts_with("; Function Attrs"));
        } else if !line.is_empty() || kept.last() != Some(&"") {
            kept.push(line);
        }
    }
    kept.join("\n") + "\n"
}
