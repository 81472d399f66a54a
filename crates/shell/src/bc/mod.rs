//! `bc`: expressions and variables. The interpreter's own goes through floats, and gives 59 for `19.99 * 3`.

mod decimal;
mod library;

use std::collections::HashMap;

use bashkit::{Builtin, BuiltinContext, ExecResult};
use decimal::{Computed, Decimal};
use toolcrib_format::document::clip;

const DEEPEST: u32 = 100;
const LARGEST_SCALE: u32 = 1000;
const LONGEST_OUTPUT: usize = 16 << 20;
/// From the loosest to the tightest. One that starts like another comes before it.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!=", "<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"], &["^"]];
const STATEMENTS: [&str; 6] = ["if", "while", "for", "define", "print", "read"];

pub(super) struct Bc;

struct Calculator<'a> {
    rest: &'a str,
    variables: HashMap<&'a str, Decimal>,
    has_library: bool,
    depth: u32,
}

impl<'a> Calculator<'a> {
    fn new(program: &'a str, has_library: bool) -> Self {
        let settings = [("scale", if has_library { 20 } else { 0 }), ("ibase", 10), ("obase", 10)];
        let variables = settings.map(|(name, value)| (name, Decimal::whole(value))).into();
        Self { rest: program, variables, has_library, depth: 0 }
    }
    fn skip_blanks(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r']);
            self.rest = match self.rest.split_at_checked(2) {
                Some(("\\\n", after)) => after,
                Some(("/*", after)) => after.split_once("*/").map_or("", |(_, after)| after),
                _ if self.rest.starts_with('#') => self.rest.trim_start_matches(|c| c != '\n'),
                _ => return,
            };
        }
    }

    fn takes(&mut self, sign: &str) -> bool {
        self.skip_blanks();
        self.rest.strip_prefix(sign).map(|after| self.rest = after).is_some()
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        self.skip_blanks();
        let (taken, after) = self.rest.split_at(self.rest.find(|c| !fits(c)).unwrap_or(self.rest.len()));
        self.rest = after;
        taken
    }

    fn name(&mut self) -> &'a str {
        self.skip_blanks();
        let is_name = self.rest.starts_with(|c: char| c.is_ascii_lowercase());
        self.take_while(|c| is_name && (c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_'))
    }

    fn unexpected(&self) -> String {
        format!("syntax error at `{}`", clip(self.rest.lines().next().unwrap_or_default(), 40))
    }

    fn setting(&self, name: &str) -> Result<u32, String> {
        let allowed = if name == "scale" { 0..=LARGEST_SCALE } else { 2..=16 };
        let value = u32::try_from(self.variables[name].at(0).digits).ok().filter(|value| allowed.contains(value));
        value.ok_or_else(|| format!("{name} must be from {} to {}", allowed.start(), allowed.end()))
    }

    fn combine(&self, left: &Decimal, operator: &str, right: &Decimal) -> Computed {
        let (scale, difference) = (self.setting("scale")?, left.plus(&right.negated()));
        let truth = |holds: bool| Ok(Decimal::whole(u8::from(holds)));
        match operator {
            "+" => Ok(left.plus(right)),
            "-" => Ok(difference),
            "*" => Ok(left.times(right, scale)),
            "/" => left.over(right, scale),
            "%" => left.modulo(right, scale),
            "^" => left.power(right, scale),
            "||" => truth(!left.is_zero() || !right.is_zero()),
            "&&" => truth(!left.is_zero() && !right.is_zero()),
            "!=" => truth(!difference.is_zero()),
            _ => truth(operator.contains(match difference.digits.sign() {
                num_bigint::Sign::Minus => '<',
                num_bigint::Sign::NoSign => '=',
                num_bigint::Sign::Plus => '>',
            })),
        }?
        .bounded()
    }

    fn nested(&mut self, level: usize) -> Computed {
        self.depth += 1;
        let value = if self.depth > DEEPEST { Err("nested too deeply".to_owned()) } else { self.expression(level) };
        self.depth -= 1;
        value
    }

    fn expression(&mut self, level: usize) -> Computed {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let mut left = self.expression(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.takes(operator)) {
            let right = if *operator == "^" { self.nested(level) } else { self.expression(level + 1) }?;
            left = self.combine(&left, operator, &right)?;
        }
        Ok(left)
    }

    fn closed(&mut self) -> Computed {
        let value = self.nested(0)?;
        if self.takes(")") { Ok(value) } else { Err(self.unexpected()) }
    }

    fn operand(&mut self) -> Computed {
        if self.takes("-") {
            return Ok(self.nested(OPERATORS.len())?.negated());
        } else if self.takes("!") {
            return Ok(Decimal::whole(u8::from(self.nested(2)?.is_zero())));
        } else if self.takes("(") {
            return self.closed();
        }
        match self.name() {
            "" => match self.take_while(|c| matches!(c, '0'..='9' | 'A'..='F' | '.')) {
                "" => Err(self.unexpected()),
                number => Decimal::parse(number, self.setting("ibase")?),
            },
            name if STATEMENTS.contains(&name) => Err(format!("this bc has no `{name}`; use the shell's, or awk")),
            name if self.takes("(") => {
                let (argument, scale) = (self.closed()?, self.setting("scale")?);
                let missing = || Err(format!("there is no function {name}"));
                match name {
                    "sqrt" => argument.root(scale),
                    "scale" => Ok(Decimal::whole(argument.scale)),
                    _ if self.has_library => library::apply(name, &argument, scale).unwrap_or_else(missing),
                    _ => missing(),
                }
            }
            name => Ok(self.variables.get(name).cloned().unwrap_or_default()),
        }
    }

    /// Answers with what it prints.
    fn statement(&mut self) -> Result<String, String> {
        let (start, name) = (self.rest, self.name());
        let assigned = ["==", "=", "+=", "-=", "*=", "/=", "%=", "^="].into_iter().find(|sign| self.takes(sign));
        let printed = match assigned.filter(|sign| *sign != "==" && !name.is_empty()) {
            _ if ["quit", "halt"].contains(&name) => {
                self.rest = "";
                String::new()
            }
            Some(sign) => {
                let (old, mut value) = (self.variables.get(name).cloned().unwrap_or_default(), self.expression(0)?);
                if sign != "=" {
                    value = self.combine(&old, &sign[..1], &value)?;
                }
                self.variables.insert(name, value);
                String::new()
            }
            None => {
                self.rest = start;
                let value = self.expression(0)?;
                let written = value.written(self.setting("obase")?)?;
                self.variables.insert("last", value);
                written + "\n"
            }
        };
        if self.takes(";") || self.takes("\n") || self.rest.is_empty() { Ok(printed) } else { Err(self.unexpected()) }
    }
}

#[async_trait::async_trait]
impl Builtin for Bc {
    async fn execute(&self, context: BuiltinContext<'_>) -> bashkit::Result<ExecResult> {
        let known = ["-l", "-q", "-lq", "-ql", "--mathlib", "--quiet"];
        if let Some(other) = context.args.iter().find(|word| !known.contains(&word.as_str())) {
            return Ok(ExecResult::err(format!("bc: cannot take {other}; it has -l, and reads standard input\n"), 1));
        }
        let has_library = context.args.iter().any(|word| word.contains('l'));
        let program = context.stdin.map(|input| input.text_lossy()).unwrap_or_default();
        let (mut calculator, mut printed) = (Calculator::new(&program, has_library), String::new());
        loop {
            while calculator.takes(";") || calculator.takes("\n") {}
            if calculator.rest.is_empty() {
                return Ok(ExecResult::ok(printed));
            }
            match calculator.statement() {
                Ok(_) if printed.len() > LONGEST_OUTPUT => return Ok(ExecResult::err("bc: too much output\n", 1)),
                Ok(line) => printed += &line,
                Err(why) => {
                    return Ok(ExecResult { stdout: printed.into(), ..ExecResult::err(format!("bc: {why}\n"), 1) });
                }
            }
            // The job's clock can end it here.
            tokio::task::yield_now().await;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_run_of_tokens_is_computed_or_refused() {
        let tokens: Vec<&str> =
            "0 1 7 99999 .5 1.25 . F x scale ibase = += + - * / % ^ ( ) l( e( s( a( sqrt( < ! && /* # é \\"
                .split(' ')
                .collect();
        let (mut seed, mut computed) = (1u64, 0);
        let mut draw = |below: usize| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (seed >> 33) as usize % below
        };
        for _ in 0..50_000 {
            let program: String = (0..=draw(6)).map(|_| tokens[draw(tokens.len())]).collect();
            let mut calculator = super::Calculator::new(&program, true);
            if let Ok(printed) = calculator.statement() {
                assert!(printed.chars().all(|c| c.is_ascii_digit() || "-.\n".contains(c)), "{program} gave {printed}");
                computed += 1;
            }
        }
        assert!(computed > 1000, "{computed}");
    }
}
