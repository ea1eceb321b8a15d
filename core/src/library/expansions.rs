//! The intrinsics that other instructions can express. Each call gets a function that is written for its types.

use super::lanes::{Writer, type_of};
use super::linker::Linker;
use crate::ir::{Call, InstructionId, Operand, TypeId};

type Lanes = Vec<String>;

impl Linker<'_> {
    /// The symbol to call instead. `name` is what follows `llvm.`.
    pub(super) fn expand(&mut self, id: InstructionId, call: &Call, name: &str) -> String {
        let instruction = &self.module.instructions[id];
        let operands: Vec<Operand> = call.arguments.iter().map(|it| it.0).collect();
        // A suffix for a type begins with a letter and a digit, as `v4i32` does.
        let is_suffix =
            |it: &str| it.trim_start_matches(['b', 'f', 'i', 'p', 'v']).starts_with(|it: char| it.is_ascii_digit());
        let words: Vec<&str> =
            name.split('.').filter(|&it| it != "experimental").take_while(|it| !is_suffix(it)).collect();
        let expansion =
            Expansion { writer: Writer::new(self, instruction, &operands), operands: &operands, ty: instruction.ty };
        expansion.write(&words).unwrap_or_else(|| self.unsupported("intrinsic", format!("the intrinsic `llvm.{name}`")))
    }
}

struct Expansion<'l, 'a> {
    writer: Writer<'l, 'a>,
    operands: &'l [Operand],
    /// Of the result.
    ty: TypeId,
}

impl Expansion<'_, '_> {
    fn write(mut self, words: &[&str]) -> Option<String> {
        let parameters = self.writer.parameters.clone();
        let arguments: Vec<Lanes> = parameters.iter().map(|it| self.writer.lanes(it)).collect::<Option<_>>()?;
        let lanes = match words {
            ["vp", words @ ..] => self.predicated(words, &arguments),
            ["masked", operation] => self.masked(operation, &arguments),
            ["vector", "reduce", ..] => self.reduce(words[words.len() - 1], &arguments, None),
            ["vector", words @ ..] | words @ ["stepvector" | "cttz" | "get", ..] => {
                self.across_lanes(words, &arguments)
            }
            _ => self.lane_by_lane(words, &arguments),
        };
        let result = self.writer.assemble(self.ty, &mut lanes?.into_iter())?;
        self.writer.finish(&format!("llvm.{}", words.join(".")), self.ty, &result)
    }

    /// The type of the result's lanes and how many there are; for a struct, of this field.
    fn result(&self, field: u64) -> (String, usize) {
        let types = &self.writer.linker.module.types;
        let has_field = types.lane(self.ty) == self.ty && types.member_count(self.ty) > Some(field);
        let ty = if has_field { types.member(self.ty, field).0 } else { self.ty };
        (types.spell(types.lane(ty)), types.member_count(ty).unwrap_or(1).min(1 << 16) as usize)
    }

    fn literal(&self, position: usize) -> Option<usize> {
        self.writer.linker.module.integer_literal(*self.operands.get(position)?)?.try_into().ok()
    }

    /// One operation on each lane, in which a scalar stands for every lane.
    fn map(&mut self, name: &str, arguments: &[Lanes], field: u64) -> Option<Lanes> {
        let (ty, count) = self.result(field);
        arguments.first()?;
        let lane = |lane: usize| {
            let operands = arguments.iter().map(|it| it.get(if it.len() == 1 { 0 } else { lane }).map(String::as_str));
            Some(self.writer.apply(name, &operands.collect::<Option<Vec<_>>>()?, &ty))
        };
        (0..count).map(lane).collect()
    }

    fn lane_by_lane(&mut self, words: &[&str], arguments: &[Lanes]) -> Option<Lanes> {
        let (name, (ty, _)) = (words.join("."), self.result(0));
        let names: &[&str] = match *words {
            ["minimum" | "maximum" | "minimumnum" | "maximumnum" | "canonicalize" | "ldexp" | "ptrmask"]
            | ["lround" | "llround" | "lrint" | "llrint"]
            | ["smul" | "umul" | "sdiv" | "udiv", "fix", ..] => &[&name],
            ["frexp"] => &["significand", "exponent"],
            ["modf"] => &["fraction", "trunc"],
            ["convert", "from", ..] => &["from.half"],
            ["convert", "to", ..] => &["to.half"],
            ["fmuladd"] => {
                let ([a, b, c], fuses) = (arguments, self.writer.apply("freeze", &["i1 poison"], "i1")) else {
                    return None;
                };
                let (fused, products) = (self.map("fma", arguments, 0)?, self.map("fmul", &[a.clone(), b.clone()], 0)?);
                let sums = self.map("fadd", &[products, c.clone()], 0)?;
                return self.map("select", &[vec![fuses], fused, sums], 0);
            }
            ["is", "constant"] => {
                let is_literal = self.writer.linker.module.literal(*self.operands.first()?).is_some();
                let is_open = !is_literal && self.writer.linker.is_pair_in_ir;
                return Some(vec![if is_open {
                    self.writer.apply("freeze", &["i1 poison"], "i1")
                } else {
                    format!("i1 {is_literal}")
                }]);
            }
            ["allow", _, "check"] | ["widenable", "condition"] => {
                return Some(vec![self.writer.apply("freeze", &["i1 poison"], "i1")]);
            }
            ["clmul"] => {
                let [left, right] = arguments else { return None };
                let width = ty.strip_prefix('i')?.parse().ok().filter(|&width: &usize| width * left.len() <= 4096)?;
                return Some(left.iter().zip(right).map(|(a, b)| self.carry_less(a, b, &ty, width)).collect());
            }
            _ => return None,
        };
        let fields = names.iter().zip(0..).map(|(name, field)| self.map(name, arguments, field));
        Some(fields.collect::<Option<Vec<_>>>()?.concat())
    }

    fn carry_less(&mut self, a: &str, b: &str, ty: &str, width: usize) -> String {
        (0..width).fold(format!("{ty} 0"), |sum, place| {
            let bit = self.writer.apply("shl", &[&format!("{ty} 1"), &format!("{ty} {place}")], ty);
            let factor = self.writer.apply("and", &[b, &bit], ty);
            let product = self.writer.apply("mul", &[a, &factor], ty);
            self.writer.apply("xor", &[&sum, &product], ty)
        })
    }

    /// In order, from the start value if there is one. With a mask, there always is.
    fn reduce(&mut self, name: &str, arguments: &[Lanes], mask: Option<&Lanes>) -> Option<Lanes> {
        let name = match name {
            "fmin" => "minnum",
            "fmax" => "maxnum",
            "fminimum" | "fmaximum" => &name[1..],
            _ => name,
        };
        let all = arguments.concat();
        let (first, rest) = all.split_first()?;
        let result = rest.iter().enumerate().try_fold(first.clone(), |total, (lane, value)| {
            let next = self.writer.apply(name, &[&total, value], type_of(first));
            Some(match mask {
                Some(mask) => self.writer.select(mask.get(lane)?, &next, &total),
                None => next,
            })
        });
        Some(vec![result?])
    }

    fn across_lanes(&mut self, words: &[&str], arguments: &[Lanes]) -> Option<Lanes> {
        let ((ty, count), all) = (self.result(0), arguments.concat());
        let pick = |count: usize, source: &dyn Fn(usize) -> usize| {
            (0..count).map(|lane| all.get(source(lane)).cloned()).collect()
        };
        let last = arguments.len().checked_sub(1).and_then(|position| self.literal(position));
        match (words, arguments) {
            (["stepvector"], []) => Some((0..count).map(|lane| format!("{ty} {lane}")).collect()),
            (["reverse"], [_]) => pick(count, &|lane| count - 1 - lane),
            (["extract"], [whole, _]) => Some(whole.get(last?..)?.get(..count)?.into()),
            (["insert"], [whole, part, _]) => {
                Some([whole.get(..last?)?, part, whole.get(last? + part.len()..)?].concat())
            }
            (["splice", side @ ..], [_, _, _]) => {
                // With no side in the name, a negative distance is to the right.
                let distance = last? as u32 as i32 as isize * if side == ["right"] { -1 } else { 1 };
                let start = if distance < 0 || side == ["right"] {
                    count.checked_add_signed(distance)?
                } else {
                    distance as usize
                };
                pick(count, &|lane| start + lane)
            }
            ([name], _) if name.starts_with("interleave") && !all.is_empty() => {
                pick(count, &|lane| lane % arguments.len() * arguments[0].len() + lane / arguments.len())
            }
            ([name], [whole]) if name.starts_with("deinterleave") => {
                pick(whole.len(), &|lane| lane % count * (whole.len() / count) + lane / count)
            }
            (["extract", "last", "active"], [values, mask, other]) => {
                let pairs = values.iter().zip(mask);
                Some(vec![pairs.fold(other[0].clone(), |earlier, (value, on)| self.writer.select(on, value, &earlier))])
            }
            (["compress"], [values, mask, _]) => {
                let (mut whole, mut next) = (self.writer.parameters[2].clone(), "i32 0".to_string());
                for (value, on) in values.iter().zip(mask) {
                    let with = self.writer.add(type_of(&whole), &format!("insertelement {whole}, {value}, {next}"));
                    let step = self.writer.apply("zext", &[on], "i32");
                    (whole, next) =
                        (self.writer.select(on, &with, &whole), self.writer.apply("add", &[&next, &step], "i32"));
                }
                self.writer.lanes(&whole)
            }
            (["match"], [values, needles, mask]) => {
                let lane = |(value, on): (&String, &String)| {
                    let found = needles.iter().fold("i1 false".to_string(), |found, needle| {
                        let is_it = self.writer.apply("icmp eq", &[value, needle], "i1");
                        self.writer.apply("or", &[&found, &is_it], "i1")
                    });
                    self.writer.select(on, &found, "i1 false")
                };
                Some(values.iter().zip(mask).map(lane).collect())
            }
            (["cttz", "elts"], [values, _]) => {
                let none = if last? == 1 { self.writer.poison(&ty) } else { format!("{ty} {}", values.len()) };
                Some(vec![values.iter().enumerate().rfold(none, |later, (lane, value)| {
                    let is_set = self.writer.apply("icmp ne", &[value, "0"], "i1");
                    self.writer.select(&is_set, &format!("{ty} {lane}"), &later)
                })])
            }
            (["get", "active", "lane", "mask"], [base, end]) => Some(self.lanes_below(&base[0], &end[0], count)),
            _ => None,
        }
    }

    /// For each lane, whether `base` plus its number is below `end`.
    fn lanes_below(&mut self, base: &str, end: &str, count: usize) -> Lanes {
        let left = self.writer.apply("usub.sat", &[end, base], type_of(end));
        let left = self.writer.add("i128", &format!("zext {left} to i128"));
        (0..count).map(|lane| self.writer.apply("icmp ugt", &[&left, &lane.to_string()], "i1")).collect()
    }

    /// Older releases pass an alignment before the mask.
    fn masked(&mut self, operation: &str, arguments: &[Lanes]) -> Option<Lanes> {
        let (access, pointers, mask, values) = match (operation, arguments) {
            ("load" | "gather" | "expandload", [pointers, .., mask, values]) => ("load", pointers, mask, values),
            ("store" | "scatter" | "compressstore", [values, pointers, .., mask]) => ("store", pointers, mask, values),
            _ => return None,
        };
        let ty = type_of(&values[0]);
        // Lanes of other widths are packed, so they do not lie where an array's elements would.
        let is_plain = ty.strip_prefix('i').is_none_or(|width| matches!(width, "8" | "16" | "32" | "64" | "128"));
        if !is_plain || ty == "x86_fp80" || mask.len() != values.len() {
            return None;
        }
        let (mut place, mut results) = (pointers[0].clone(), Vec::new());
        for (lane, (value, on)) in values.iter().zip(mask).enumerate() {
            let own = pointers.get(lane).unwrap_or(&place);
            results.push(self.writer.apply(access, &[own, on, value], if access == "load" { ty } else { "void" }));
            let step = if operation.len() > "scatter".len() {
                self.writer.apply("zext", &[on], "i32")
            } else {
                "i32 1".into()
            };
            place = self.writer.add("ptr", &format!("getelementptr {ty}, {place}, {step}"));
        }
        Some(results)
    }

    /// `llvm.vp.*`: a mask and a length come last, and the lanes that they leave out are poison.
    fn predicated(&mut self, words: &[&str], arguments: &[Lanes]) -> Option<Lanes> {
        let (length, arguments) = arguments.split_last()?;
        let ((ty, _), count) = (self.result(0), arguments.iter().map(Vec::len).max()?);
        let fits = self.writer.apply("icmp ule", &[&length[0], &count.to_string()], "i1");
        self.writer.apply("assume", &[&fits], "void");
        let within = self.lanes_below("i32 0", &length[0], count);
        let (mask, operands) = match words {
            ["select" | "merge"] => arguments.split_first()?,
            _ => arguments.split_last()?,
        };
        let mask: Lanes =
            within.iter().zip(mask).map(|(within, on)| self.writer.select(within, on, "i1 false")).collect();
        let (name, mut operands) = (words.join("."), operands.to_vec());
        let none = if ty == "void" { Lanes::new() } else { vec![self.writer.poison(&ty); count] };
        let (mask, lanes) = match *words {
            ["reduce", operation] => return self.reduce(operation, &operands, Some(&mask)),
            ["load" | "gather"] => return self.masked(&name, &[operands.pop()?, mask, none]),
            ["store" | "scatter"] => return self.masked(&name, &[&operands[..], &[mask]].concat()),
            ["select" | "merge"] => {
                let chosen = self.map("select", &[&[mask], &operands[..]].concat(), 0)?;
                if name == "merge" {
                    return Some(chosen);
                }
                (within, chosen)
            }
            // These take a literal for a flag, which a lane's function would get as a register.
            ["abs" | "ctlz" | "cttz"] | ["is", "fpclass"] => {
                operands[1] = vec![format!("{} {}", type_of(&operands.get(1)?[0]), self.literal(1)?)];
                (mask, self.map(&name, &operands, 0)?)
            }
            _ if name != "fmuladd"
                && (words.len() == 1 && !matches!(&*name, "splice" | "reverse") || name.ends_with(".sat")) =>
            {
                // A lane that is left out must not divide by zero.
                if let (Some(divisors), true) = (operands.get_mut(1), name.ends_with("div") || name.ends_with("rem")) {
                    let one = format!("{ty} {}", if name.starts_with('f') { "1.0" } else { "1" });
                    *divisors = mask.iter().zip(&*divisors).map(|(on, it)| self.writer.select(on, it, &one)).collect();
                }
                (mask, self.map(if name == "roundtozero" { "trunc" } else { &name }, &operands, 0)?)
            }
            _ => return None,
        };
        self.map("select", &[mask, lanes, none], 0)
    }
}
