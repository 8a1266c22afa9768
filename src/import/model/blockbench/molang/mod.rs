//! Molang, the expressions that a key may hold in place of a number. Here an expression is a pure function of the time.

mod functions;
mod parser;

use std::collections::{HashMap, HashSet};

use self::functions::{Binary, Function};
use self::parser::Parsed;
use super::dialect::Value;
use crate::base::diagnostic::{Code, Finding, quoted};
use crate::import::ImportResult;
use crate::import::model::Importer;

/// The value of `query.delta_time`, in seconds.
pub const FRAME_SECONDS: f64 = 1.0 / 60.0;

const RANDOM: &str =
    "these Molang functions give the middle of their range, so that every render is the same";

#[derive(Clone)]
pub struct Expression {
    root: Term,
    variable_count: usize,
    /// How many terms it has, which is what one evaluation costs.
    pub cost: usize,
    pub uses_time: bool,
}

#[derive(Clone)]
enum Term {
    Number(f64),
    Time,
    Variable(usize),
    Assign(usize, Box<Term>),
    /// Operators that are applied from left to right.
    Chain(Box<Term>, Vec<(Binary, Term)>),
    Call(Function, Box<[Term; 3]>),
    /// A condition, and the values for true and for false.
    Choice(Box<[Term; 3]>),
    Statements(Vec<Term>),
    Return(Box<Term>),
}

impl Expression {
    pub fn constant(number: f64) -> Self {
        Self { root: Term::Number(number), variable_count: 0, cost: 0, uses_time: false }
    }

    /// What is not a finite number counts as 0.
    pub fn at(&self, t: f64) -> f64 {
        let (Ok(value) | Err(value)) = self.root.evaluate(t, &mut vec![0.0; self.variable_count]);
        if value.is_finite() { value } else { 0.0 }
    }
}

impl Term {
    /// `Err` carries the value of a `return`.
    fn evaluate(&self, t: f64, variables: &mut [f64]) -> Result<f64, f64> {
        Ok(match self {
            Self::Number(number) => *number,
            Self::Time => t,
            Self::Variable(index) => variables[*index],
            Self::Assign(index, term) => {
                variables[*index] = term.evaluate(t, variables)?;
                0.0
            }
            Self::Chain(first, rest) => {
                let mut value = first.evaluate(t, variables)?;
                for (operator, term) in rest {
                    value = operator(value, term.evaluate(t, variables)?);
                }
                value
            }
            Self::Call(function, arguments) => {
                let [a, b, c] = &**arguments;
                function.apply(
                    a.evaluate(t, variables)?,
                    b.evaluate(t, variables)?,
                    c.evaluate(t, variables)?,
                )
            }
            Self::Choice(terms) => {
                let chosen = if terms[0].evaluate(t, variables)? != 0.0 { 1 } else { 2 };
                terms[chosen].evaluate(t, variables)?
            }
            Self::Statements(statements) => {
                statements.iter().try_fold(0.0, |_, statement| statement.evaluate(t, variables))?
            }
            Self::Return(term) => return Err(term.evaluate(t, variables)?),
        })
    }
}

/// Reads a project's expressions.
pub struct Molang {
    /// The Molang that the project's Variable Placeholders panel gives for each name.
    placeholders: HashMap<String, String>,
    /// The names without a value that have had their warning.
    reported: HashSet<String>,
}

impl Molang {
    pub fn new(root: Value) -> ImportResult<Self> {
        let mut buttons = HashMap::new();
        for button in root.objects("variable_placeholder_buttons")? {
            let value = button.get("value").and_then(|value| value.number().ok()).unwrap_or(0.0);
            buttons.insert(parser::normalised(&button.word("id")), value);
        }
        let mut placeholders = HashMap::new();
        let texts =
            ["animation_variable_placeholders", "variable_placeholders"].map(|field| root.word(field));
        for line in texts.iter().flat_map(|text| text.lines()).map(parser::normalised) {
            if let Some((name, value)) = line.split_once('=') {
                let set_by_hand =
                    button_name(value).map(|button| buttons.get(button).unwrap_or(&0.0).to_string());
                placeholders
                    .entry(parser::full_name(name))
                    .or_insert(set_by_hand.unwrap_or_else(|| value.into()));
            }
        }
        Ok(Self { placeholders, reported: HashSet::new() })
    }

    /// The expression in a field. If that is left out, empty or unreadable, it is `default`.
    pub fn read(
        &mut self,
        owner: Value,
        field: &str,
        default: f64,
        importer: &mut Importer,
    ) -> ImportResult<Expression> {
        let Some(written) = owner.get(field) else { return Ok(Expression::constant(default)) };
        let text = written.text()?;
        if text.trim().is_empty() {
            return Ok(Expression::constant(default));
        }
        if text.trim().parse().is_ok_and(f64::is_finite) {
            return Ok(Expression::constant(written.number()?));
        }
        let (parsed, length) = parser::parse(&text, &self.placeholders);
        importer.spend(4 * length)?;
        let Parsed { expression, unknown_names, random_functions } = match parsed {
            Ok(parsed) => parsed,
            Err(cause) => {
                let message =
                    format!("the Molang {} counts as {default}, because {cause}", quoted(text.trim()));
                importer.report.add(Finding::warning(Code::LeftOut, message), &written);
                return Ok(Expression::constant(default));
            }
        };
        for name in random_functions {
            importer.leave_out(RANDOM, &name);
        }
        for name in unknown_names {
            if self.reported.insert(name.clone()) {
                let message =
                    format!("the Molang {} has no value outside a game, and counts as 0", quoted(&name));
                let help = "give it a value in Blockbench's Variable Placeholders panel";
                importer.report.add(Finding::warning(Code::LeftOut, message).help(help), &written);
            }
        }
        Ok(expression)
    }
}

/// The `speed` of a placeholder such as `slider('speed',0.1)`.
fn button_name(placeholder: &str) -> Option<&str> {
    let arguments =
        ["slider(", "toggle(", "impulse("].iter().find_map(|kind| placeholder.strip_prefix(kind))?;
    Some(arguments.split([',', ')']).next()?.trim_matches(['\'', '"']))
}
