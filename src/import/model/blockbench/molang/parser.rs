//! Parses Molang. As in Blockbench, letter case and white space mean nothing, and a missing operand is 0.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::mem;

use super::functions::{Binary, Function, OPERATORS};
use super::{Expression, FRAME_SECONDS, Term};
use crate::base::diagnostic::quoted;

/// How deep brackets, signs, choices and placeholders may lie within each other.
const MAX_DEPTH: usize = 64;
/// The bytes of one expression, with those of each placeholder counted wherever it is used.
const MAX_LENGTH: usize = 16384;
const TICKS_A_SECOND: f64 = 20.0;

/// The error is a clause that says why the text cannot be used.
type Parse<T> = Result<T, String>;

pub struct Parsed {
    pub expression: Expression,
    /// They count as 0.
    pub unknown_names: Vec<String>,
    pub random_functions: Vec<String>,
}

/// Also gives how many bytes were read.
pub fn parse(text: &str, placeholders: &HashMap<String, String>) -> (Parse<Parsed>, usize) {
    let text = normalised(text);
    let mut parser = Parser { rest: "", placeholders, state: State::default() };
    let root = parser.whole(&text);
    let State { length, cost, uses_time, variables, unknown_names, random_functions, .. } = parser.state;
    let expression = root.map(|root| Expression { root, variable_count: variables.len(), cost, uses_time });
    (expression.map(|expression| Parsed { expression, unknown_names, random_functions }), length)
}

pub fn normalised(text: &str) -> String {
    text.split_whitespace().collect::<String>().to_ascii_lowercase()
}

/// `q.anim_time` is short for `query.anim_time`.
pub fn full_name(name: &str) -> String {
    match name.split_once('.') {
        Some(("q", rest)) => format!("query.{rest}"),
        Some(("v", rest)) => format!("variable.{rest}"),
        Some(("t", rest)) => format!("temp.{rest}"),
        Some(("c", rest)) => format!("context.{rest}"),
        _ => name.to_owned(),
    }
}

struct Parser<'a> {
    /// What is left of the text, or of the placeholder that is being read.
    rest: &'a str,
    placeholders: &'a HashMap<String, String>,
    state: State,
}

#[derive(Default)]
struct State {
    depth: usize,
    length: usize,
    cost: usize,
    uses_time: bool,
    /// The index of each variable that has been assigned.
    variables: HashMap<String, usize>,
    unknown_names: Vec<String>,
    random_functions: Vec<String>,
}

impl<'a> Parser<'a> {
    fn whole(&mut self, text: &'a str) -> Parse<Term> {
        if self.state.length + text.len() > MAX_LENGTH {
            return Err(format!("it is over the limit of {MAX_LENGTH} characters, with its placeholders"));
        }
        self.state.length += text.len();
        let outer = mem::replace(&mut self.rest, text);
        let term = self.statements()?;
        if !self.rest.is_empty() {
            return Err(self.unreadable());
        }
        self.rest = outer;
        Ok(term)
    }

    fn unreadable(&self) -> String {
        if self.rest.is_empty() {
            "it ends too soon".into()
        } else {
            format!("it cannot be read from {} on", quoted(self.rest))
        }
    }

    /// Passes over `token` if that is next.
    fn take(&mut self, token: &str) -> bool {
        let after = self.rest.strip_prefix(token);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn expect(&mut self, token: &str) -> Parse<()> {
        if self.take(token) { Ok(()) } else { Err(self.unreadable()) }
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parse<Term>) -> Parse<Term> {
        if self.state.depth == MAX_DEPTH {
            return Err(format!("it is nested over {MAX_DEPTH} deep, or a placeholder uses itself"));
        }
        self.state.depth += 1;
        let term = parse(self);
        self.state.depth -= 1;
        term
    }

    fn statements(&mut self) -> Parse<Term> {
        let mut statements = vec![self.expression()?];
        while self.take(";") {
            if !self.rest.is_empty() && !self.rest.starts_with([';', '}', ')']) {
                statements.push(self.expression()?);
            }
        }
        Ok(if statements.len() == 1 { statements.remove(0) } else { Term::Statements(statements) })
    }

    fn expression(&mut self) -> Parse<Term> {
        self.nested(|parser| {
            if parser.take("return") {
                return Ok(Term::Return(parser.expression()?.into()));
            }
            let (name, after) = split_name(parser.rest);
            if name.starts_with(['v', 't']) && after.starts_with('=') && !after.starts_with("==") {
                parser.rest = &after[1..];
                let value = parser.expression()?;
                let variables = &mut parser.state.variables;
                let next = variables.len();
                return Ok(Term::Assign(*variables.entry(full_name(name)).or_insert(next), value.into()));
            }
            parser.choice()
        })
    }

    fn choice(&mut self) -> Parse<Term> {
        let unknown_before = self.state.unknown_names.len();
        let first = self.operators(0)?;
        if self.take("??") {
            let is_known = self.state.unknown_names.len() == unknown_before;
            self.state.unknown_names.truncate(unknown_before);
            let fallback = self.expression()?;
            return Ok(if is_known { first } else { fallback });
        }
        if !self.take("?") {
            return Ok(first);
        }
        let if_true = self.expression()?;
        let if_false = if self.take(":") { self.expression()? } else { Term::Number(0.0) };
        Ok(Term::Choice([first, if_true, if_false].into()))
    }

    /// Operands, and the operators between them that bind more tightly than `binding`.
    fn operators(&mut self, binding: u8) -> Parse<Term> {
        let first = self.operand()?;
        let mut rest = Vec::new();
        while let Some(&(token, tighter, operator)) =
            OPERATORS.iter().find(|row| self.rest.starts_with(row.0))
            && tighter > binding
        {
            self.take(token);
            rest.push((operator, self.operators(tighter)?));
        }
        Ok(if rest.is_empty() { first } else { Term::Chain(first.into(), rest) })
    }

    fn operand(&mut self) -> Parse<Term> {
        self.state.cost += 1;
        let prefixes: [(&str, Binary); 3] =
            [("-", |_, x| -x), ("+", |_, x| x), ("!", |_, x| f64::from(x == 0.0))];
        if let Some((_, operator)) = prefixes.into_iter().find(|(token, _)| self.take(token)) {
            return Ok(Term::Chain(Term::Number(0.0).into(), vec![(operator, self.nested(Self::operand)?)]));
        }
        for (opening, closing) in [("(", ")"), ("{", "}")] {
            if self.take(opening) {
                let inside = self.statements()?;
                return self.expect(closing).map(|()| inside);
            }
        }
        match self.rest.chars().next() {
            None | Some(')' | '}' | ',' | ';') => Ok(Term::Number(0.0)),
            Some('0'..='9' | '.') => self.number(),
            Some('a'..='z' | '_') => self.named(),
            Some('\'') => self.string(),
            Some(_) => Err(self.unreadable()),
        }
    }

    fn number(&mut self) -> Parse<Term> {
        let after_digits = |text: &'a str| text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let mut after = after_digits(self.rest);
        if let Some(exponent) = after.strip_prefix('e') {
            after = after_digits(exponent.strip_prefix(['-', '+']).unwrap_or(exponent));
        }
        let number = self.rest[..self.rest.len() - after.len()].parse().map_err(|_| self.unreadable())?;
        self.rest = after.strip_prefix('f').unwrap_or(after);
        Ok(Term::Number(number))
    }

    /// A string can only be compared, so a number stands for it.
    fn string(&mut self) -> Parse<Term> {
        let (text, after) = self.rest[1..].split_once('\'').ok_or_else(|| self.unreadable())?;
        self.rest = after;
        Ok(Term::Number(f64::from(crc32fast::hash(text.as_bytes()))))
    }

    fn named(&mut self) -> Parse<Term> {
        let (name, after) = split_name(self.rest);
        if matches!(name, "loop" | "for_each") {
            return Err("loops are not run".into());
        }
        if let Some(function) = name.strip_prefix("math.").and_then(Function::named) {
            self.rest = after;
            if matches!(function, Function::Random(_)) {
                self.state.random_functions.push(name.into());
            }
            return Ok(Term::Call(function, self.arguments()?.into()));
        }
        // A query's arguments are part of its name, as they are in a placeholder.
        let length = name.len() + bracketed_length(after).ok_or("it ends too soon")?;
        let name = full_name(&self.rest[..length]);
        self.rest = &self.rest[length..];
        self.value_of(name)
    }

    fn arguments(&mut self) -> Parse<[Term; 3]> {
        self.expect("(")?;
        let mut arguments = [self.expression()?, Term::Number(0.0), Term::Number(0.0)];
        for argument in &mut arguments[1..] {
            if self.take(",") {
                *argument = self.expression()?;
            }
        }
        self.expect(")").map(|()| arguments)
    }

    fn value_of(&mut self, name: String) -> Parse<Term> {
        if let Some(&index) = self.state.variables.get(&name) {
            return Ok(Term::Variable(index));
        }
        let term = match name.as_str() {
            "query.anim_time" | "query.life_time" | "time" => Term::Time,
            "query.time_stamp" => {
                let whole_ticks: Binary = |t, rate| (t * rate).floor() / rate;
                Term::Chain(Term::Time.into(), vec![(whole_ticks, Term::Number(TICKS_A_SECOND))])
            }
            "query.delta_time" => Term::Number(FRAME_SECONDS),
            "math.pi" => Term::Number(PI),
            "true" => Term::Number(1.0),
            // `this` is what the clips underneath give, and there are none.
            "false" | "this" => Term::Number(0.0),
            _ => {
                if let Some(text) = self.placeholders.get(&name) {
                    return self.whole(text);
                }
                self.state.unknown_names.push(name);
                Term::Number(0.0)
            }
        };
        self.state.uses_time |= !matches!(term, Term::Number(_));
        Ok(term)
    }
}

/// The name that `text` starts with, which may be empty, and what follows it.
fn split_name(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '.').unwrap_or(text.len()),
    )
}

/// The length of the brackets that `text` starts with, if it does. `None` if they never close.
fn bracketed_length(text: &str) -> Option<usize> {
    if !text.starts_with('(') {
        return Some(0);
    }
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        if depth == 0 {
            return Some(at + 1);
        }
    }
    None
}
