//! Finds where expressions, blocks and declarations end, without understanding them.

use super::{Kind, Lexer, Token, is_reserved};

/// Reserved words that are values by themselves.
const VALUE_WORDS: [&str; 26] = [
    "x",
    "y",
    "z",
    "t",
    "u",
    "v",
    "pi",
    "clock",
    "clock_delta",
    "clock_on",
    "final_clock",
    "final_frame",
    "frame_number",
    "initial_clock",
    "initial_frame",
    "image_width",
    "image_height",
    "version",
    "now",
    "on",
    "off",
    "yes",
    "no",
    "true",
    "false",
    "input_file_name",
];
/// The reserved words that make a value of the arguments after them.
const FUNCTIONS: &str = "abs acos acosh asc asin asinh atan atan2 atanh bitwise_and bitwise_or bitwise_xor ceil chr concat cos cosh datetime \
    defined degrees dimension_size dimensions div exp file_exists floor inside int ln log max max_extent min min_extent mod pow radians rand seed select \
    sin sinh sqrt str strcmp strlen strlwr strupr substr tan tanh trace val vaxis_rotate vcross vdot vlength vnormalize vrotate vstr vturbulence";
const OBJECTS: &str = "bicubic_patch blob box cone cubic cylinder difference disc height_field intersection isosurface julia_fractal lathe lemon \
    light_group light_source merge mesh mesh2 object ovus parametric plane poly polygon polynomial prism quadric quartic smooth_triangle sor sphere \
    sphere_sweep superellipsoid text torus triangle union composite";

/// Whether a word can start a number, a vector or a string.
pub fn starts_value(word: &str) -> bool {
    !is_reserved(word)
        || VALUE_WORDS.contains(&word)
        || FUNCTIONS.split(' ').any(|function| function == word)
}

pub fn is_object(word: &str) -> bool {
    OBJECTS.split(' ').any(|object| object == word)
}

fn opens_branch(directive: &str) -> bool {
    matches!(directive, "if" | "ifdef" | "ifndef" | "while" | "for" | "switch" | "macro")
}

/// A place in a file's code.
#[derive(Clone, Debug)]
pub struct Cursor<'a> {
    lexer: Lexer<'a>,
    /// Where the last token taken ends.
    pub end: usize,
}

impl<'a> Iterator for Cursor<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.lexer
            .find(|token| token.kind != Kind::Comment)
            .inspect(|token| self.end = token.span.end)
    }
}

impl<'a> Cursor<'a> {
    pub fn new(lexer: Lexer<'a>) -> Self {
        Self { lexer, end: 0 }
    }

    pub fn peek(&self) -> Option<Token<'a>> {
        self.clone().next()
    }

    pub fn take_if(&mut self, wanted: impl FnOnce(&Token<'a>) -> bool) -> Option<Token<'a>> {
        self.peek().filter(wanted).and_then(|_| self.next())
    }

    pub fn eat(&mut self, symbols: &[u8]) -> bool {
        self.take_if(|token| token.is_any(symbols)).is_some()
    }

    /// Passes the rest of a pair of brackets whose first has been taken. Each branch of an `#if`
    /// may open or close the same ones, so only the last branch counts.
    pub fn close(&mut self, [open, close]: [u8; 2]) -> Option<()> {
        let (mut depth, mut at_branches) = (1, Vec::new());
        while depth > 0 {
            let token = self.next()?;
            depth += i32::from(token.is(open)) - i32::from(token.is(close));
            match token.is(b'#').then(|| self.peek()).flatten().map_or("", |word| word.word()) {
                "else" | "elseif" => depth = at_branches.last().copied().unwrap_or(depth),
                "end" => drop(at_branches.pop()),
                directive if opens_branch(directive) => at_branches.push(depth),
                _ => {}
            }
        }
        Some(())
    }

    /// Passes a pair of brackets, if one is next.
    pub fn group(&mut self, brackets: [u8; 2]) -> Option<()> {
        self.eat(&brackets[..1]).then(|| self.close(brackets))?
    }

    /// Passes the rest of a directive that `#end` closes.
    pub fn close_directive(&mut self) -> Option<()> {
        let mut depth = 1;
        while depth > 0 {
            self.find(|token| token.is(b'#'))?;
            let directive = self.next()?.word();
            depth += i32::from(opens_branch(directive)) - i32::from(directive == "end");
        }
        Some(())
    }

    /// Passes an expression. If none is next, it stays where it is.
    pub fn expression(&mut self) -> Option<()> {
        let mut ahead = self.clone();
        ahead.operand()?;
        while ahead.eat(b"+-*/") {
            ahead.operand()?;
        }
        *self = ahead;
        Some(())
    }

    fn operand(&mut self) -> Option<()> {
        while self.eat(b"+-!") {}
        let token = self.next()?;
        match token.kind {
            Kind::Number | Kind::Text => {}
            Kind::Symbol(b'(') => self.close(*b"()")?,
            Kind::Symbol(b'<') => self.close_vector()?,
            Kind::Symbol(b'#') if self.next().is_some_and(|word| opens_branch(word.word())) => {
                self.close_directive()?
            }
            Kind::Word if starts_value(token.word()) => {
                if !VALUE_WORDS.contains(&token.word()) {
                    self.group(*b"()");
                }
                while self.group(*b"[]").is_some() {}
            }
            _ => return None,
        }
        while self.eat(b".") {
            self.next()?;
        }
        Some(())
    }

    fn close_vector(&mut self) -> Option<()> {
        let mut depth = 1;
        while depth > 0 {
            match self.next()?.kind {
                Kind::Symbol(b'(') => self.close(*b"()")?,
                Kind::Symbol(b'<') => depth += 1,
                Kind::Symbol(b'>') => depth -= 1,
                _ => {}
            }
        }
        Some(())
    }

    /// Passes an object, or any other thing with braces, or a call or a name that gives one.
    pub fn thing(&mut self) -> Option<()> {
        let first = self.next()?;
        if first.is(b'#') {
            return match self.next()?.word() {
                "include" => self.expression(),
                directive => opens_branch(directive).then(|| self.close_directive())?,
            };
        }
        (first.kind == Kind::Word).then_some(())?;
        if is_reserved(first.word()) {
            return self.group(*b"{}");
        }
        self.group(*b"()");
        while self.group(*b"[]").is_some() {}
        Some(())
    }

    /// After `#declare` or `#local`, takes the name, and whatever may stand before it.
    pub fn declared_name(&mut self) -> Option<Token<'a>> {
        let mut name = self.next()?;
        while matches!(name.word(), "deprecated" | "once" | "optional" | "global" | "local")
            || name.kind == Kind::Text
        {
            if self.peek()?.is_any(b"=[") {
                break;
            }
            self.eat(b".");
            name = self.next()?;
        }
        Some(name)
    }
}
