//! Random C programs over two inputs of eight values each, written in the macros of `operations.h`.
//!
//! Expressions have no side effects and each statement has a line of its own, so the order of evaluation changes
//! neither a result nor the line of a fault. Nothing is read before it is written.

use fastrand::Rng;

const TYPES: [&str; 10] = ["i8", "u8", "i16", "u16", "i32", "i32", "u32", "u32", "i64", "u64"];
const ARRAY_LENGTH: u32 = 4;
/// The inputs straddle the places where arithmetic changes its behaviour.
const FIRST_INPUTS: [u32; 9] = [0, 0, 0, -4i32 as u32, 28, 124, 252, 0x7fff_fffc, 0xfffc];

pub fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), ..Generator::default() };
    generator.program();
    generator.text
}

#[derive(Clone, Default)]
struct Scope {
    /// Those that can be assigned to.
    scalars: Vec<String>,
    counters: Vec<String>,
    /// Each with its type of element.
    arrays: Vec<(String, &'static str)>,
    /// Variables of type `i32 *`.
    pointers: Vec<String>,
}

#[derive(Default)]
struct Generator {
    random: Rng,
    text: String,
    scope: Scope,
    functions: Vec<String>,
    names: u32,
    depth: usize,
    /// How often, in a hundred, an operation is left unguarded.
    daring: u32,
    floats: bool,
}

impl Generator {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(0..100) < percent
    }

    fn dares(&mut self) -> bool {
        self.chance(self.daring)
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        // Not `usize`, whose random numbers differ between machines.
        choices[self.random.u32(..choices.len() as u32) as usize].clone()
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "  ".repeat(self.depth), line.as_ref());
    }

    fn block(&mut self, opening: String, body: impl FnOnce(&mut Self)) {
        let outer = self.scope.clone();
        self.line(format!("{opening} {{"));
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.line("}");
        self.scope = outer;
    }

    fn program(&mut self) {
        (self.daring, self.floats) = (self.pick(&[0, 8, 15, 25]), self.chance(10));
        let (x, y, ty) = (self.pick(&FIRST_INPUTS), self.pick(&FIRST_INPUTS), self.pick(&TYPES));
        self.line("#include \"operations.h\"");
        self.line(format!("const u32 first_x = {x}u, first_y = {y}u;"));
        self.line("struct record { i8 a; u32 b : 5; i32 c : 9; i64 d; union { u32 whole; u16 half; u8 low; }; } s;");
        let values = self.list(Self::constant);
        self.line(format!("GLOBAL({ty}, g, {ARRAY_LENGTH}, {values});"));
        self.scope.arrays.push(("g".into(), ty));
        let shared = self.scope.clone();

        for _ in 0..self.random.u32(0..3) {
            let (name, first, second) = (self.name("f"), self.pick(&TYPES), self.pick(&TYPES));
            self.block(format!("static i32 {name}(i32 *p, i32 m, i32 n)"), |this| {
                this.line(format!("{first} a = m; {second} b = n;"));
                this.scope.scalars.extend(["a", "b"].map(String::from));
                this.scope.pointers.push("p".into());
                this.statements(3);
                let result = this.expression(2);
                this.line(format!("return {result};"));
            });
            self.functions.push(name);
        }

        self.scope = shared;
        self.block("static u64 program(u32 x, u32 y)".into(), |this| {
            let (first, second) = (this.pick(&TYPES), this.pick(&TYPES));
            this.line(format!("RESET(g); s = (struct record){{0}}; {first} a = (i32)x; {second} b = (i32)y;"));
            this.scope.scalars.extend(["a", "b", "x", "y"].map(String::from));
            let values = this.list(|this| this.expression(1));
            this.line(format!("ARRAY(i32, h, {ARRAY_LENGTH}, {values});"));
            this.line("i32 *p = h, *q = h; u64 sum = 0;");
            this.scope.arrays.push(("h".into(), "i32"));
            this.scope.pointers.extend(["p", "q"].map(String::from));
            this.scope.scalars.extend(["s.a", "s.b", "s.c", "s.d", "s.whole", "s.half"].map(String::from));
            for _ in 0..this.random.u32(3..10) {
                this.statement();
            }
            let Scope { scalars, arrays, .. } = this.scope.clone();
            let elements =
                arrays.iter().flat_map(|(name, _)| (0..ARRAY_LENGTH).map(move |i| format!("AT({name}, {i})")));
            for value in scalars.into_iter().chain(elements) {
                this.line(format!("sum = (sum << 7 | sum >> 57) ^ (u64){value};"));
            }
            this.line("return sum;");
        });
    }

    /// Of full length: clang fills the rest of a shorter list with a loop, which would count against the bound.
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> String) -> String {
        (0..ARRAY_LENGTH).map(|_| item(self)).collect::<Vec<_>>().join(", ")
    }

    fn statements(&mut self, most: u32) {
        for _ in 0..self.random.u32(1..=most) {
            self.statement();
        }
    }

    fn statement(&mut self) {
        let line = match self.random.u32(0..if self.depth < 3 { 24 } else { 18 }) {
            0..=2 => format!("{} = {};", self.scalar(), self.expression(3)),
            3..=5 => format!("{} = {};", self.element(1), self.expression(2)),
            6..=7 => {
                let (ty, name, value) = (self.pick(&TYPES), self.name("v"), self.expression(3));
                self.scope.scalars.push(name.clone());
                format!("{ty} {name} = {value};")
            }
            8 => {
                let (ty, name, values) = (self.pick(&TYPES), self.name("t"), self.list(|this| this.expression(1)));
                // No pointer is taken to it unless it outlives every pointer variable.
                let ty = if ty == "i32" && (self.depth > 1 || self.scope.pointers.len() == 1) { "u32" } else { ty };
                self.scope.arrays.push((name.clone(), ty));
                format!("ARRAY({ty}, {name}, {ARRAY_LENGTH}, {values});")
            }
            9..=10 => format!("{} = {};", self.pointer_variable(), self.pointer()),
            11 => {
                let (pointer, size) = (self.pointer_variable(), self.size());
                let size = format!("{} + ({size})", 4 * ARRAY_LENGTH);
                format!("{{ u32 size = {size}; i32 *block = ALLOCATE(size); SET(block, 1, size); {pointer} = block; }}")
            }
            12 if self.dares() => format!("if ({}) FREE({});", self.condition(), self.pointer_variable()),
            12 => {
                let (pointer, value, scalar) = (self.pointer(), self.expression(1), self.scalar());
                let (first, second) = (self.pointer_variable(), self.expression(1));
                format!(
                    "{{ i32 **list = ALLOCATE(2 * sizeof *list); AT(list, 0) = {pointer}; AT(list, 1) = {first}; \
                     {first} = AT(list, 1 & {second}); FREE(list); {scalar} = {value}; }}"
                )
            }
            13 => format!("SET({}, (u8){}, {});", self.bytes(), self.expression(1), self.size()),
            14 => format!("MOVE({}, {}, {});", self.bytes(), self.bytes(), self.size()),
            15 if !self.functions.is_empty() => {
                let mut function = self.pick(&self.functions.clone());
                if self.chance(30) {
                    function = format!("({} ? {function} : {})", self.condition(), self.pick(&self.functions.clone()));
                }
                let (pointer, first, second) = (self.pointer(), self.expression(2), self.expression(1));
                format!("{{ i32 result = {function}({pointer}, {first}, {second}); {} = result; }}", self.scalar())
            }
            16 if self.dares() => {
                format!("{}({} || {});", self.pick(&["ASSERT", "ASSUME"]), self.condition(), self.condition())
            }
            17 if !self.scope.counters.is_empty() => {
                format!("if ({}) {};", self.condition(), self.pick(&["break", "continue", "return 5"]))
            }
            15..=17 => format!("{} ^= {};", self.scalar(), self.expression(2)),
            18..=20 => {
                let condition = self.condition();
                self.block(format!("if ({condition})"), |this| this.statements(3));
                if self.chance(40) {
                    self.block("else".into(), |this| this.statements(2));
                }
                return;
            }
            21..=22 => {
                let (counter, end) = (self.name("k"), self.expression(1));
                return self.block(
                    format!("for (i32 {counter} = 0; {counter} < (3 & {end}); NEXT({counter}))"),
                    |this| {
                        this.scope.counters.push(counter.clone());
                        this.statements(3);
                    },
                );
            }
            _ => {
                let value = self.expression(1);
                return self.block(format!("switch (7 & {value})"), |this| {
                    for label in ["case 0: case 5:", "default:", "case 2:"] {
                        this.block(label.into(), |this| {
                            this.statements(1);
                            if this.chance(70) {
                                this.line("break;");
                            }
                        });
                    }
                });
            }
        };
        self.line(line);
    }

    fn scalar(&mut self) -> String {
        self.pick(&self.scope.scalars.clone())
    }

    fn pointer_variable(&mut self) -> String {
        self.pick(&self.scope.pointers.clone())
    }

    /// Unless it is daring, to the start of at least `ARRAY_LENGTH` integers.
    fn pointer(&mut self) -> String {
        let arrays = self.scope.arrays.iter().filter(|(_, ty)| *ty == "i32").map(|(name, _)| name);
        let choices: Vec<String> = arrays.chain(&self.scope.pointers).cloned().collect();
        let (first, second) = (self.pick(&choices), self.pick(&choices));
        match (self.dares(), self.chance(50)) {
            (true, true) => format!("({} ? {first} : (i32 *)0)", self.condition()),
            (true, false) => format!("({first} ? {first} + (1 & {}) : {second})", self.expression(1)),
            (false, true) => format!("({} ? {first} : {second})", self.condition()),
            (false, false) => first,
        }
    }

    /// Into the first half of something that has at least sixteen bytes.
    fn bytes(&mut self) -> String {
        let pointer = self.pointer_variable();
        format!("({pointer} ? (u8 *){pointer} + (7 & {}) : (u8 *)0)", self.expression(1))
    }

    fn size(&mut self) -> String {
        let mask = if self.dares() { 15 } else { 7 };
        if self.chance(40) { self.random.u32(1..=8).to_string() } else { format!("{mask} & {}", self.expression(1)) }
    }

    fn element(&mut self, depth: u32) -> String {
        let (base, length) = match self.random.u32(0..if self.scope.pointers.is_empty() { 4 } else { 8 }) {
            0..=3 => (self.pick(&self.scope.arrays.clone()).0, ARRAY_LENGTH),
            4..=6 => (self.pointer_variable(), ARRAY_LENGTH),
            _ => (format!("(u8 *){}", self.pointer_variable()), 4 * ARRAY_LENGTH),
        };
        let index = match (self.dares(), self.chance(35)) {
            (true, _) => format!("(i32)({} & {}) - {}", length + 1, self.expression(depth), self.random.u32(0..2)),
            (false, true) => self.random.u32(..length).to_string(),
            (false, false) => format!("(i32)({} & {})", length - 1, self.expression(depth)),
        };
        format!("AT({base}, {index})")
    }

    fn constant(&mut self) -> String {
        let power = 1u64 << self.pick(&[1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 63]);
        let value = match self.random.u32(0..8) {
            0..=2 => self.random.u64(0..9),
            3 => self.random.u64(1..5).wrapping_neg(),
            4 => power,
            5 => power - 1,
            6 => power.wrapping_neg(),
            _ => self.random.u64(..),
        };
        format!("({}){value:#x}", self.pick(&["i32", "i32", "i32", "u32", "i64", "u64"]))
    }

    fn condition(&mut self) -> String {
        self.comparison(2)
    }

    fn comparison(&mut self, depth: u32) -> String {
        let operator = self.pick(&["<", "<=", ">", ">=", "==", "!="]);
        format!("({} {operator} {})", self.expression(depth - 1), self.expression(depth - 1))
    }

    /// Binds as tightly as a cast.
    fn expression(&mut self, depth: u32) -> String {
        if depth == 0 || self.chance(12) {
            let variables = [&self.scope.scalars[..], &self.scope.counters].concat();
            // The first two hold the inputs.
            let variables = if self.chance(50) { &variables[..2] } else { &variables };
            return if self.chance(30) { self.constant() } else { self.pick(variables) };
        }
        let left = self.expression(depth - 1);
        // Rules mostly fire on terms that share an operand.
        let right = if self.chance(12) { left.clone() } else { self.expression(depth - 1) };
        match self.random.u32(0..22) {
            0..=5 => {
                let operation = self.pick(&["ADD", "ADD", "SUB", "SUB", "MUL"]);
                let casts = [("(u32)", "(u32)"), ("(u64)", ""), ("(i16)", "(i8)"), ("(i64)(i32)", "(i32)")];
                let (first, second) = if self.dares() { ("", "") } else { self.pick(&casts) };
                format!("{operation}({first}{left}, {second}{right})")
            }
            6..=7 => {
                let operation = self.pick(&["DIV", "REM"]);
                match (self.dares(), self.chance(60)) {
                    (true, _) => format!("{operation}({left}, {right})"),
                    (false, true) => {
                        format!("{operation}({left}, {})", self.pick(&[1, 2, 3, 4, 7, 8, 10, -2, -3, 256]))
                    }
                    (false, false) => format!("{operation}((i16){left}, (i8){right} | 1)"),
                }
            }
            8..=10 => {
                let (operation, cast) = self.pick(&[("SHL", "(u32)"), ("SHL", "(u64)"), ("SHR", ""), ("SHR", "")]);
                match (self.dares(), self.chance(60)) {
                    (true, _) => format!("{operation}({left}, {right})"),
                    (false, true) => format!("{operation}({cast}{left}, {})", self.pick(&[0, 1, 2, 3, 8, 16, 24, 31])),
                    (false, false) => format!("{operation}({cast}{left}, 31 & {right})"),
                }
            }
            11..=13 => format!("({left} {} {right})", self.pick(&["&", "|", "^"])),
            14 => format!("({left} {} {right})", self.pick(&["&&", "||"])),
            15 => format!("{}{left}", self.pick(&["~", "!"])),
            16 => format!("({}){left}", self.pick(&TYPES)),
            17 => self.comparison(depth),
            18 => format!("({} ? {left} : {right})", self.comparison(depth)),
            19 if self.floats => {
                let (operator, limit) = (self.pick(&["+", "-", "*"]), if self.dares() { "" } else { "(i16)" });
                format!("TRUNCATE((float){limit}{left} {operator} (float)(i8){right} * 0.375f)")
            }
            19 => format!("(i32)__builtin_{}({left})", self.pick(&["popcount", "bswap32", "bswap16", "parity"])),
            _ => self.element(depth - 1),
        }
    }
}
