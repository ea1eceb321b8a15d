//! The text of rules and terms to syntax trees.

pub(super) mod infix;

use crate::ilr::Op;
use crate::ir::ParseError;

const MAX_DEPTH: usize = 32;
const KEYWORDS: [&str; 5] = ["rule", "group", "if", "covers", "corrects"];

pub(super) type Span = std::ops::Range<usize>;
type Parsed<T> = Result<T, ParseError>;

pub(super) struct WrittenRule<'t> {
    pub name: Span,
    pub group: Option<&'t str>,
    pub body: Span,
    pub left: Expression<'t>,
    pub right: Expression<'t>,
    pub conditions: Vec<Condition<'t>>,
    pub why: &'t str,
    pub covers: Vec<String>,
    pub corrects: Vec<String>,
}

pub(super) enum Condition<'t> {
    Holds(Expression<'t>),
    Compare(Sum<'t>, &'static str, Sum<'t>),
}

pub(super) struct Expression<'t> {
    pub form: Form<'t>,
    pub width: Option<Sum<'t>>,
    pub span: Span,
}

pub(super) enum Form<'t> {
    /// With its `#`.
    Constant(&'t str),
    /// A name or a number alone is a sum too.
    Sum(Sum<'t>),
    Call {
        name: &'t str,
        parameters: Vec<Sum<'t>>,
        operands: Vec<Expression<'t>>,
    },
}

pub(super) struct Sum<'t> {
    pub constant: i128,
    pub names: Vec<(&'t str, i128)>,
    pub span: Span,
}

impl<'t> Sum<'t> {
    pub fn lone_name(&self) -> Option<&'t str> {
        if let (0, &[(name, 1)]) = (self.constant, &self.names[..]) { Some(name) } else { None }
    }
}

pub(super) fn rules(text: &str) -> Parsed<Vec<WrittenRule<'_>>> {
    let mut parser = Parser::new(text);
    let (mut rules, mut group) = (Vec::new(), None);
    while !parser.rest().is_empty() {
        if parser.keyword("group") {
            group = Some(&text[parser.name("group")?]);
        } else if parser.keyword("rule") {
            rules.push(parser.rule(group)?);
        } else {
            return Err(parser.expected("a rule, as in `rule add-zero: add(x, 0) => x`"));
        }
    }
    Ok(rules)
}

pub(super) fn term(text: &str) -> Parsed<Expression<'_>> {
    let mut parser = Parser::new(text);
    let term = parser.expression(0)?;
    if parser.rest().is_empty() { Ok(term) } else { Err(parser.expected("the end of the term")) }
}

pub(super) fn on_one_line(text: &str) -> String {
    let code = text.lines().map(|line| line.split_once("//").map_or(line, |(code, _)| code));
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

/// Spells out a list such as `A.8a-c A.9e`.
pub(crate) fn labels(list: &str) -> Vec<String> {
    let spell = |item: &str| match item.as_bytes() {
        [.., first @ b'a'..=b'z', b'-', last @ b'a'..=b'z'] => {
            (*first..=*last).map(|letter| format!("{}{}", &item[..item.len() - 3], letter as char)).collect()
        }
        _ => vec![item.to_owned()],
    };
    list.split_whitespace().flat_map(spell).collect()
}

struct Parser<'t> {
    text: &'t str,
    /// The start of the next token.
    at: usize,
    /// The end of the last one.
    end: usize,
}

impl<'t> Parser<'t> {
    fn new(text: &'t str) -> Self {
        let mut parser = Self { text, at: 0, end: 0 };
        parser.advance(text.len() - text.trim_start_matches('\u{feff}').len());
        parser
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn advance(&mut self, length: usize) -> Span {
        let span = self.at..self.at + length;
        self.end = span.end;
        let mut rest = self.text[self.end..].trim_start();
        while rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
        }
        self.at = self.text.len() - rest.len();
        span
    }

    fn run_of(&self, allowed: impl Fn(char) -> bool) -> &'t str {
        let rest = self.rest();
        &rest[..rest.find(|character| !allowed(character)).unwrap_or(rest.len())]
    }

    fn word(&self) -> &'t str {
        self.run_of(|character| character.is_ascii_alphanumeric() || character == '_')
    }

    fn eat(&mut self, symbol: &str) -> bool {
        self.rest().starts_with(symbol) && !self.advance(symbol.len()).is_empty()
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        self.word() == keyword && self.eat(keyword)
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    fn expected(&self, what: &str) -> ParseError {
        let Some(next) = self.rest().chars().next() else {
            return ParseError::new(self.text, self.end..self.end, format!("expected {what}, but the text ends"));
        };
        let span = self.at..self.at + self.word().len().max(next.len_utf8());
        ParseError::new(self.text, span.clone(), format!("expected {what}, found `{}`", &self.text[span]))
    }

    fn name(&mut self, of: &str) -> Parsed<Span> {
        let name = self.run_of(|character| character.is_alphanumeric() || "-_.".contains(character));
        let plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
        let span = self.advance(name.len());
        if name.starts_with(|first: char| first.is_ascii_lowercase()) && name.bytes().all(plain) {
            return Ok(span);
        }
        let message = format!("a {of} needs a name of small letters, digits and hyphens, such as `my-{of}`");
        Err(ParseError::new(self.text, span, message))
    }

    fn rule(&mut self, group: Option<&'t str>) -> Parsed<WrittenRule<'t>> {
        let name = self.name("rule")?;
        self.expect(":")?;
        let start = self.at;
        let left = self.expression(0)?;
        self.expect("=>")?;
        let right = self.expression(0)?;
        let conditions = if self.keyword("if") { self.list(Self::condition)? } else { Vec::new() };
        let body = start..self.end;
        let why = self.sentence()?;
        let (covers, corrects) = (self.labels_after("covers"), self.labels_after("corrects"));
        Ok(WrittenRule { name, group, body, left, right, conditions, why, covers, corrects })
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn sentence(&mut self) -> Parsed<&'t str> {
        let Some(quoted) = self.rest().strip_prefix('"') else { return Ok("") };
        let unclosed = || ParseError::new(self.text, self.at..self.at + 1, "this sentence has no closing `\"`");
        let (sentence, _) = quoted.split_once('"').ok_or_else(unclosed)?;
        self.advance(sentence.len() + 2);
        Ok(sentence)
    }

    fn labels_after(&mut self, keyword: &str) -> Vec<String> {
        let mut found = Vec::new();
        if self.keyword(keyword) {
            while self.rest().starts_with(|first: char| first.is_ascii_uppercase()) {
                let label = self.run_of(|character| !character.is_whitespace());
                found.extend(labels(label));
                self.advance(label.len());
            }
        }
        found
    }

    fn condition(&mut self) -> Parsed<Condition<'t>> {
        let first = self.expression(0)?;
        let Some(relation) = ["<=", ">=", "==", "!=", "<", ">"].into_iter().find(|relation| self.eat(relation)) else {
            return Ok(Condition::Holds(first));
        };
        match first.form {
            Form::Sum(sum) if first.width.is_none() => Ok(Condition::Compare(sum, relation, self.sum()?)),
            _ => {
                let message = format!("`{relation}` compares widths; compare values with `eq`, `ult`, `slt` and so on");
                Err(ParseError::new(self.text, first.span, message))
            }
        }
    }

    fn expression(&mut self, depth: usize) -> Parsed<Expression<'t>> {
        let start = self.at;
        if depth > MAX_DEPTH {
            return Err(ParseError::new(self.text, start..start, format!("terms nest at most {MAX_DEPTH} deep")));
        }
        let form = if let Some(constant) = self.constant()? {
            constant
        } else if let Some((name, parameters)) = self.head_of_call()? {
            let operands = self.list(|parser| parser.expression(depth + 1))?;
            self.end_of_call()?;
            Form::Call { name, parameters, operands }
        } else {
            Form::Sum(self.sum()?)
        };
        let span = start..self.end;
        let width = if self.eat(":") { Some(self.width()?) } else { None };
        Ok(Expression { form, width, span })
    }

    /// Takes `#c`, if that comes next.
    fn constant(&mut self) -> Parsed<Option<Form<'t>>> {
        let start = self.at;
        if !self.rest().starts_with('#') {
            return Ok(None);
        }
        self.at += 1;
        self.identifier("the name of a constant")?;
        Ok(Some(Form::Constant(&self.text[start..self.end])))
    }

    /// Takes `add(` or `zext<w>(`, if that comes next.
    fn head_of_call(&mut self) -> Parsed<Option<(&'t str, Vec<Sum<'t>>)>> {
        let word = self.word();
        let after = self.rest()[word.len()..].trim_start();
        let takes_widths = || word == "trunc" || Op::ALL.iter().any(|op| op.is_bit_vector() && op.name() == word);
        if word.is_empty() || !(after.starts_with('(') || after.starts_with('<') && takes_widths()) {
            return Ok(None);
        }
        self.advance(word.len());
        let mut parameters = Vec::new();
        if self.eat("<") {
            parameters = self.list(Self::sum)?;
            self.expect(">")?;
        }
        self.expect("(")?;
        Ok(Some((word, parameters)))
    }

    fn end_of_call(&mut self) -> Parsed<()> {
        if self.eat(")") { Ok(()) } else { Err(self.expected("`,` or `)`")) }
    }

    /// Takes a number, if one comes next.
    fn number(&mut self) -> Parsed<Option<i128>> {
        let word = self.word();
        if !word.starts_with(|first: char| first.is_ascii_digit()) {
            return Ok(None);
        }
        let span = self.advance(word.len());
        match word.strip_prefix("0x").map_or_else(|| word.parse(), |hex| u64::from_str_radix(hex, 16)) {
            Ok(number) => Ok(Some(number.into())),
            Err(_) => Err(ParseError::new(self.text, span, format!("`{word}` is not a number of up to 64 bits"))),
        }
    }

    fn identifier(&mut self, what: &str) -> Parsed<&'t str> {
        let word = self.word();
        if !word.starts_with(|first: char| !first.is_ascii_digit()) || KEYWORDS.contains(&word) {
            return Err(self.expected(what));
        }
        self.advance(word.len());
        Ok(word)
    }

    fn width(&mut self) -> Parsed<Sum<'t>> {
        if self.eat("(") {
            let sum = self.sum()?;
            return self.expect(")").map(|()| sum);
        }
        let mut sum = Sum { constant: 0, names: Vec::new(), span: self.at..self.at };
        self.summand(&mut sum, 1, "a width")?;
        Ok(sum)
    }

    fn sum(&mut self) -> Parsed<Sum<'t>> {
        let mut sum = Sum { constant: 0, names: Vec::new(), span: self.at..self.at };
        let mut sign = if self.eat("-") { -1 } else { 1 };
        loop {
            self.summand(&mut sum, sign, "a term")?;
            match [("+", 1), ("-", -1)].into_iter().find(|(symbol, _)| self.eat(symbol)) {
                Some((_, next)) => sign = next,
                None => return Ok(sum),
            }
        }
    }

    /// Adds `3`, `w` or `3 * w`.
    fn summand(&mut self, sum: &mut Sum<'t>, sign: i128, what: &str) -> Parsed<()> {
        match self.number()? {
            None => sum.names.push((self.identifier(what)?, sign)),
            Some(number) if self.eat("*") => sum.names.push((self.identifier("the name of a width")?, sign * number)),
            Some(number) => sum.constant += sign * number,
        }
        sum.span.end = self.end;
        Ok(())
    }
}
