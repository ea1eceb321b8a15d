//! Random functions of LLVM IR on two integers and a flag, and their mutants.

use fastrand::Rng;

const FLAGGED: &str = "add sub mul shl udiv sdiv lshr ashr";
const PLAIN: &str = "and or xor urem srem";
const INTRINSICS: &str = "umin umax smin smax uadd.sat usub.sat sadd.sat ssub.sat";
const PREDICATES: &str = "eq ne ult ule ugt uge slt sle sgt sge";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    /// The parameters come first, and then the result of each instruction.
    Value(usize),
    Constant(i64),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Instruction {
    /// An opcode, a predicate or an intrinsic. `phi` is a branch that meets again at once.
    pub name: &'static str,
    pub flags: &'static str,
    /// Two integers and a flag, of which it takes those that it needs.
    pub operands: [Operand; 3],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub noundef: [bool; 3],
    pub body: Vec<Instruction>,
}

fn is_in(list: &str, name: &str) -> bool {
    list.split(' ').any(|it| it == name)
}

fn pick(rng: &mut Rng, list: &'static str) -> &'static str {
    rng.choice(Vec::from_iter(list.split(' '))).unwrap()
}

fn flags_for(rng: &mut Rng, name: &str) -> &'static str {
    let choices = match name {
        "add" | "sub" | "mul" | "shl" => &["", "", "nsw", "nuw", "nuw nsw"][..],
        "udiv" | "sdiv" | "lshr" | "ashr" => &["", "", "exact"],
        "abs" | "ctlz" | "cttz" => &["false", "true"],
        _ => &[""],
    };
    choices[rng.usize(..choices.len())]
}

impl Function {
    pub fn random(rng: &mut Rng) -> Self {
        let mut function = Self { noundef: [(); 3].map(|()| rng.u8(..4) == 0), body: Vec::new() };
        let length = rng.usize(2..8);
        while function.body.len() < length || function.is_flag(function.body.len() + 2) {
            let instruction = function.instruction(rng, function.body.len(), None);
            function.body.push(instruction);
        }
        function
    }

    /// One flag, operator or operand differs.
    pub fn mutant(&self, rng: &mut Rng) -> Self {
        loop {
            let (mut mutant, place) = (self.clone(), rng.usize(..self.body.len()));
            let (other, changed) =
                (self.instruction(rng, place, Some(self.is_flag(place + 3))), &mut mutant.body[place]);
            match rng.usize(..8) {
                index @ 0..3 => changed.operands[index] = other.operands[index],
                3 => changed.operands.swap(0, 1),
                4 => (changed.name, changed.flags) = (other.name, other.flags),
                _ => changed.flags = flags_for(rng, changed.name),
            }
            if mutant.text("", 4, false) != self.text("", 4, false) {
                return mutant;
            }
        }
    }

    fn is_flag(&self, value: usize) -> bool {
        value.checked_sub(3).map_or(value == 2, |place| is_in(PREDICATES, self.body[place].name))
    }

    fn instruction(&self, rng: &mut Rng, place: usize, gives_flag: Option<bool>) -> Instruction {
        let lists =
            [FLAGGED, FLAGGED, FLAGGED, PLAIN, INTRINSICS, "select select phi zext sext", "freeze abs ctpop ctlz cttz"];
        let list = if gives_flag.unwrap_or(rng.u8(..5) == 0) { PREDICATES } else { lists[rng.usize(..lists.len())] };
        let name = pick(rng, list);
        let operands = [0, 1, 2].map(|index| {
            let values = Vec::from_iter((0..place + 3).filter(|&value| self.is_flag(value) == (index == 2)));
            match rng.u8(..4) {
                0 | 1 if index == 1 => Operand::Constant([0, 1, 1, 2, 3, 4, 7, -1, -2, -8][rng.usize(..10)]),
                0 => Operand::Value(values[rng.usize(..values.len())]),
                _ if index == 1 => Operand::Value(values[rng.usize(..values.len())]),
                _ => Operand::Value(values[values.len() - 1]),
            }
        });
        Instruction { name, flags: flags_for(rng, name), operands }
    }

    /// `in_memory`, the second integer is loaded, and the first and the last result are stored.
    pub fn text(&self, name: &str, width: u32, in_memory: bool) -> String {
        let (ty, [x, y, c]) = (format!("i{width}"), self.noundef.map(|it| if it { "noundef " } else { "" }));
        let mut text = match in_memory {
            true => format!(
                "define {ty} @{name}({ty} {x}%v0, {ty}* %p, {ty}* %q, i1 {c}%v2) {{\n  store {ty} %v0, {ty}* %q\n  %v1 = load {ty}, {ty}* %p\n"
            ),
            false => format!("define {ty} @{name}({ty} {x}%v0, {ty} {y}%v1, i1 {c}%v2) {{\n"),
        };
        for (Instruction { name, flags, operands }, id) in self.body.iter().zip(3..) {
            let [a, b, c] = operands.map(|operand| match operand {
                Operand::Value(value) => format!("%v{value}"),
                Operand::Constant(number) => number.to_string(),
            });
            let operation = match *name {
                "phi" => {
                    text += &format!(
                        "  br i1 {c}, label %t{id}, label %f{id}\nt{id}:\n  br label %j{id}\nf{id}:\n  br label %j{id}\nj{id}:\n"
                    );
                    format!("phi {ty} [ {a}, %t{id} ], [ {b}, %f{id} ]")
                }
                "select" => format!("select i1 {c}, {ty} {a}, {ty} {b}"),
                "zext" | "sext" => format!("{name} i1 {c} to {ty}"),
                "freeze" => format!("freeze {ty} {a}"),
                "ctpop" => format!("call {ty} @llvm.ctpop.{ty}({ty} {a})"),
                "abs" | "ctlz" | "cttz" => format!("call {ty} @llvm.{name}.{ty}({ty} {a}, i1 {flags})"),
                _ if is_in(INTRINSICS, name) => format!("call {ty} @llvm.{name}.{ty}({ty} {a}, {ty} {b})"),
                _ if is_in(PREDICATES, name) => format!("icmp {name} {ty} {a}, {b}"),
                _ => format!("{name} {flags} {ty} {a}, {b}"),
            };
            text += &format!("  %v{id} = {operation}\n");
        }
        let result = format!("{ty} %v{}", self.body.len() + 2);
        text.extend(in_memory.then(|| format!("  store {result}, {ty}* %p\n")));
        text + &format!("  ret {result}\n}}\n")
    }

    /// Nothing that takes a solver long at 32 bits.
    pub fn is_cheap(&self) -> bool {
        self.body.iter().all(|it| !is_in("mul udiv sdiv urem srem ctpop", it.name))
    }
}

pub fn declarations(width: u32) -> String {
    let declare = |name: &str, rest: &str| format!("declare i{width} @llvm.{name}.i{width}(i{width}{rest})\n");
    let binary = INTRINSICS.split(' ').map(|name| declare(name, &format!(", i{width}")));
    binary.chain(["abs", "ctlz", "cttz"].map(|name| declare(name, ", i1"))).chain([declare("ctpop", "")]).collect()
}
